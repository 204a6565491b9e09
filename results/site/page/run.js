// This is the report of one run.

const VERDICTS = ['failed', 'changed', 'slower', 'wrong', 'faster', 'environment', 'layout', 'inconclusive', 'missing', 'same', 'new', 'skipped'];

const badge = word => html('span', {class: 'badge', 'data-verdict': word}, word);
const sentencesOf = ({text, more}) => [text, more].filter(Boolean).join(' ');
const sizeOf = row => row.size ?? (row.change === null ? '' : withMargin(row));

function findingSection(findings, linkTo) {
  const idsOfFinding = f => [f.id, ...f.others.split(' ').filter(Boolean).map(Number)];
  const isAsked = f => asked('finding') !== null && idsOfFinding(f).some(id => fullName(site.cases.get(id)) === asked('finding'));
  return findings.length > 0 && section('Findings', findingsIn([
    {title: 'Verdict', cell: f => tinted(f.verdict, f.verdict)},
    {title: 'Case', style: 'name', cell: f => html('div', {class: isAsked(f) && 'asked'},
      withOthers(idsOfFinding(f), id => linkTo(site.cases.get(id))), html('code', {}, f.command))},
    {title: 'Change', style: 'number', cell: f => faintMargin(f.size)},
    {title: 'Detail', style: 'detail', cell: f => [f.detail, f.company && faint(f.company)]},
  ], [...findings.filter(isAsked), ...findings.filter(f => !isAsked(f))], 6));
}

function caseSection(cases, linkTo) {
  const tagsOf = row => row.wrong ? [row.verdict, 'wrong'] : [row.verdict];
  const rows = cases.map(row => ({...row, c: site.cases.get(row.id), rank: least(tagsOf(row).map(tag => VERDICTS.indexOf(tag)))}));
  rows.sort((a, b) => a.rank - b.rank || b.change - a.change);
  const has = key => cases.some(row => row[key]);
  return section('Cases', browser({rows, tagsOf, tags: VERDICTS, hint: CASE_HINT, first: 15, textOf: row => fullName(row.c), columns: shown => [
    {title: 'Case', style: 'name', key: row => row.c.name, cell: row => linkTo(row.c)},
    {title: 'Verdict', key: row => row.rank, cell: row => tinted(row.verdict, row.verdict)},
    valueColumn(shown.every(row => row.c.unit === 'ns') ? 'Time' : 'Value', shown, row => row.value),
    cases.some(row => row.change !== null) && {title: 'Change', style: 'number', key: row => -row.change, cell: row => faintMargin(sizeOf(row))},
    has('gbs') && {title: 'GB/s', style: 'number', key: row => -row.gbs, cell: row => row.gbs?.toFixed(1)},
    has('regret') && {title: 'Regret', style: 'number', key: row => -row.regret, cell: row => row.regret > 0 && tinted(row.wrong && 'wrong', (row.regret / 100).toFixed(2))},
    has('note') && {title: 'Note', style: 'note', key: row => -row.note.length, cell: row => row.note.split('\n')[0]},
  ].filter(Boolean)}));
}

// Returns the run before a part in its timeline, if there is one.
function previousOf(part) {
  const parts = lineWith(part)?.parts ?? [];
  return parts[parts.indexOf(part) - 1];
}

function acceptanceList(acceptances) {
  const statements = [...groupBy(acceptances, one => JSON.stringify([one.at, one.who, one.reason])).values()];
  return html('ul', {}, statements.map(same => html('li', {}, `${same[0].who} accepted ${countOf(same.length, 'finding')} on ${same[0].at.slice(0, 10)}: `,
    html('q', {}, same[0].reason))));
}

async function runPage(text) {
  const run = Number(text);
  if (!hasReport(run)) throw new Error(`There is no run ${text} here.`);
  const parts = site.runs.get(run);
  const [first] = parts;
  const lines = parts.map(lineWith).filter(Boolean);
  const [report, diagnoses, trends] = await Promise.all([load(`run-${run}`, 'report'), load(`run-${run}`, 'diagnoses'), readTrends(lines)]);
  const linkTo = c => caseLink(c, lines.find(line => line.subject === c.subject), run);
  const isOwn = id => site.parts.get(id)?.run === run;
  const accepted = site.events.acceptances.filter(one => isOwn(one.part));
  const before = previousOf(first);
  const {word} = headlineOf(run);
  const top = heading([badge(word), ` Run ${run}: ${parts.map(part => part.subject).join(', ')}, ${day(first)}`],
    html('p', {class: 'sentence'}, sentencesOf(headlineOf(run)), ' ', report.mean), report.context.map(line => faint(line.text)),
    html('p', {}, joined([first.commit && ['Commit ', commitLink(first), first.branch && ` of ${first.branch}`],
      before && hasReport(before.run) && link({compare: `${before.run}..${run}`}, `Compare with run ${before.run}`)], ' · ')));
  top.dataset.verdict = word;
  const suspect = site.cases.get(report.cases.find(row => row.wrong)?.id)?.family;
  return [top, findingSection(report.findings, linkTo),
    accepted.length > 0 && section('Accepted', acceptanceList(accepted)),
    diagnoses.rows.length > 0 && section('Why they are slower',
      [...groupBy(diagnoses.rows, row => row.id)].map(([id, rows]) => diagnosisCard(linkTo(site.cases.get(id)), rows))),
    report.weights.length > 0 && section('Operators, weighted by their calls', plainTable(report.weights, 10)),
    site.report === null ? changeSection('Lasting changes that began here', trends, change => isOwn(change.part))
      : changeSection(`Largest changes in the last ${LATELY_RUNS} runs`, trends, isRecent),
    caseSection(report.cases, linkTo),
    site.report !== null && trends.some(({trend}) => trend.length > 1) && trendSection(trends),
    report.regions.length > 0 && section('OpenMP regions', plainTable(report.regions, 20)),
    modeSection(report.modes, suspect), regretSection(report.regret), rooflineSection(report.roofline), gpuSection(report.gpu),
    report.remarks.length > 0 && section('Remarks', html('ul', {}, report.remarks.map(line => html('li', {}, line.text))))];
}
