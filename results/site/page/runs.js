// These views list runs: all of them, or those of one commit.

const WORDS = ['BROKEN', 'FAIL', 'PASS, but', 'PASS'];

const rowsOfRuns = parts => distinct(parts.map(part => part.run)).reverse().map(run =>
  ({...site.runs.get(run)[0], ...headlineOf(run), subjects: site.runs.get(run).map(part => part.subject).join(', ')}));

function runColumns() {
  const varies = key => distinct([...site.parts.values()].map(part => part[key])).length > 1;
  return [
    {title: 'Run', style: 'number', key: row => -row.run, cell: row => runLink(row.run, {}, String(row.run))},
    {title: 'Started (UTC)', style: 'commits', key: row => -Date.parse(row.started), cell: row => row.started.slice(0, 16).replace('T', ' ')},
    {title: 'Verdict', key: row => WORDS.indexOf(row.word), cell: row => badge(row.word)},
    {title: 'Summary', style: 'detail', cell: row => [row.text, faint([varies('subject') && row.subjects, row.command !== 'run' && varies('command') && row.command,
      varies('machine') && shortMachine(row.machine), row.label].filter(Boolean).join(' · '))]},
    {title: 'Commit', style: 'commits', cell: commitLink},
    varies('branch') && {title: 'Branch', key: row => row.branch ?? '', cell: row => row.branch},
  ].filter(Boolean);
}

function runsPage() {
  const rows = rowsOfRuns([...site.parts.values()]);
  const before = previousOf(site.runs.get(rows[0].run)[0]) ?? rows[1] ?? rows[0];
  const pick = side => ({title: side === 'base' ? 'Base' : 'New', cell: row => html('input', {type: 'radio', name: side,
    'aria-label': `Run ${row.run} as the ${side}`, change: () => document.getElementById(side).value = row.run})});
  return [heading(countOf(rows.length, 'run'), compareForm(before.run, rows[0].run)),
    html('section', {}, browser({rows, tags: WORDS, tagsOf: row => [row.word], hint: 'Filter by date, commit, branch, label, subject or machine',
      textOf: row => [row.run, row.started, row.commit, row.branch, row.label, row.subjects, row.machine, row.command, row.text].join(' '),
      columns: () => [...runColumns(), pick('base'), pick('candidate')]}))];
}

// Throws unless the text is the start of exactly one commit that has runs.
function partsAt(prefix) {
  const parts = [...site.parts.values()].filter(part => prefix && part.commit?.toLowerCase().startsWith(prefix.toLowerCase()));
  const commits = distinct(parts.map(part => part.commit));
  if (commits.length !== 1) throw new Error(commits.length ? `${count(commits.length)} commits begin with “${prefix}”.` : `No run has the number or the commit “${prefix}”.`);
  return parts;
}

async function commitPage(prefix) {
  const parts = partsAt(prefix);
  const [{commit}] = parts;
  const isOwn = id => site.parts.get(id)?.commit === commit;
  const before = parts.map(previousOf).find(part => part && part.commit !== commit);
  const last = parts.filter(part => !part.dirty && lineWith(part)).at(-1) ?? parts.at(-1);
  const [findings, trends] = await Promise.all([openFindings(), readTrends(distinct(parts.map(lineWith).filter(Boolean)))]);
  const opened = findings.filter(finding => isOwn(finding.opened));
  const accepted = site.events.acceptances.filter(one => isOwn(one.part));
  return [heading(`Commit ${shortCommit(commit)}`, html('code', {}, commit), html('p', {}, joined([
    hostLink(site.commit_link, '', commit, 'Show it in the repository'),
    before?.commit && hostLink(site.range_link, before.commit, commit, `Diff from ${shortCommit(before.commit)}`),
    before && link({compare: `${before.run}..${last.run}`}, `Compare with ${before.commit ? shortCommit(before.commit) : `run ${before.run}`}`)], ' · '))),
  section('Runs', table(runColumns(), rowsOfRuns(parts), 10)),
  opened.length > 0 && section('Open findings that began here', findingTable(opened)),
  accepted.length > 0 && section('Accepted', acceptanceList(accepted)),
  changeSection('Lasting changes that began here', trends, change => isOwn(change.part))];
}
