// The front page says how things stand: what is open, the trends, the latest changes and the noise.

const LATELY_RUNS = 30;
const SEVERITIES = ['failed', 'changed', 'unchecked', 'slower', 'wrong'];

// Returns a link to the first item, and the others folded away.
const withOthers = (items, draw) => [draw(items[0]), items.length > 1 && html('details', {toggle: ({target}) => {
  const list = html('ul');
  if (target.children.length === 1) target.append(list, paged(list, items.slice(1), 20, item => html('li', {}, draw(item))));
}}, html('summary', {}, `and ${countOf(items.length - 1, 'more case')}`))];

// Findings of one operator that began in one run have one cause. Branches that share it say it once.
async function openFindings() {
  const branches = [...groupBy(site.timelines, line => line.head).values()].map(lines => lines[0]);
  const lists = await Promise.all(branches.map(async line => (await load(`findings-${line.head}`)).findings.map(finding => ({...finding, line}))));
  const causeOf = f => JSON.stringify([f.verdict, f.opened, f.mute, f.note || site.cases.get(f.id).family]);
  const worstFirst = (a, b) => Boolean(a.mute) - Boolean(b.mute) || SEVERITIES.indexOf(a.verdict) - SEVERITIES.indexOf(b.verdict) || b.ratio - a.ratio;
  return [...groupBy(lists.flat().sort(worstFirst), causeOf).values()].map(all =>
    ({...all[0], cases: [...groupBy(all, f => f.id).values()].map(same => same[0]), branches: distinct(all.map(f => f.line.branch))}));
}

function findingTable(findings) {
  const hasBranches = distinct(site.timelines.map(line => line.branch)).length > 1;
  const age = finding => {
    const opened = site.parts.get(finding.opened);
    return [countOf(Math.max(Math.floor((Date.now() - Date.parse(opened.started)) / DAY_MS), 0), 'day'), html('br'), runLink(opened.run)];
  };
  const toReport = f => runLink(site.parts.get(f.part).run, {finding: fullName(site.cases.get(f.id))}, fullName(site.cases.get(f.id)));
  return findingsIn([
    {title: 'Verdict', cell: f => f.mute ? tinted('faint', `${f.verdict}, muted`) : tinted(f.verdict, f.verdict)},
    {title: 'Finding', style: 'name', cell: f => [withOthers(f.cases, toReport), [f.note, f.mute].filter(Boolean).map(text => faint(text.split('\n')[0]))]},
    {title: 'Change', style: 'number', cell: f => faintMargin(f.size)},
    {title: 'Age', style: 'number', cell: age},
    {title: 'First bad commit', style: 'commits', cell: f => {
      const [good, bad] = [site.parts.get(f.good), site.parts.get(f.opened)];
      return [commitLink(bad), good?.commit && bad.commit && faint(good.commit === bad.commit
        ? 'also good at it' : ['last good ', commitLink(good), ' ', hostLink(site.range_link, good.commit, bad.commit, 'diff')])];
    }},
    hasBranches && {title: 'Open on', cell: f => f.branches.map(branch => branch || '–').join(', ')},
  ].filter(Boolean), findings, 8);
}

function describeChange(change) {
  const [before, first] = [change.before, change.part].map(id => site.parts.get(id));
  return [tinted(changeColour(change), percent(change.ratio)), ' from ', runLink(first.run), ` (${day(first)}`,
    first.commit && [', ', rangeLinks(before, first)], '): ', change.cause === 'unknown' ? 'code or environment' : change.cause];
}

function trendCard({line, trend, changes}) {
  const parts = trend.map(point => site.parts.get(point.part));
  const {places, axis} = runAxis(parts, false);
  const shifts = changes.filter(change => change.id === null);
  const series = (key, name, own) => ({name, colour: own, dots: parts.length > 60 ? 0 : 2, points: trend.map((point, i) =>
    ({x: i, y: 100 * (point[key] - 1), tip: [describePart(parts[i]), `${name}: ${percent(point[key])}`], open: openRun(parts[i])}))});
  const both = [series('mean', parts.some(part => part.build) ? 'mean, by pairs' : 'mean', 'blue'), series('median', 'median stored time', 'orange')];
  return card(distinct([line.subject, ...lineName(line).split(' · ')]).join(' · '),
    faint(parts.length < 2 ? 'It has one run so far.' : `After ${countOf(parts.length, 'run')} since ${day(parts[0])}, the mean stands at ${percent(trend.at(-1).mean)}.`),
    parts.length > 1 && chart({label: `Trend of ${lineName(line)}`, x: axis, y: changeAxis('time, against the first run', both), height: 260,
      marks: shifts.flatMap(shift => changeMark(shift, places)), series: both}),
    shifts.slice(-3).map(shift => html('p', {}, 'The median stored time moved ', describeChange(shift))));
}

const trendSection = trends => section('Overall trends',
  faint('Pairs follow the code alone. Stored times follow the machine’s speed too.'), cards(trends, 6, trendCard));

// The chart has the very runs that the statement was drawn from.
function caseCard(id, {line, trend}, changes, ...statement) {
  const c = site.cases.get(id);
  const parts = trend.map(point => site.parts.get(point.part));
  const across = runAxis(parts, false);
  return card(caseLink(c, line, changes.length ? site.parts.get(changes[0].part).run : null),
    faint(site.timelines.length > 1 && `${lineName(line)} · `, statement),
    later(pointsOf(c, line, parts).then(points =>
      historyChart(`History of ${c.name}`, [{points}], c.unit, across, changes.flatMap(change => changeMark(change, across.places)), 230))));
}

const readTrends = lines => Promise.all(lines.map(async line => {
  const {changes, ...rest} = await load(line.key);
  return {line, ...rest, changes: changes.map(one => ({...one, ratio: ratioOf(one.change)}))};
}));

function changeSection(title, trends, isWanted) {
  const changes = trends.flatMap(history => history.changes.filter(change => change.id !== null && isWanted(change, history)).map(change => ({...change, history})));
  changes.sort((a, b) => Math.abs(Math.log(b.ratio)) - Math.abs(Math.log(a.ratio)));
  const groups = [...groupBy(changes, c => `${c.part} ${c.ratio > 1} ${c.cause} ${site.cases.get(c.id).family}`).values()];
  return groups.length > 0 && section(title, cards(groups, 6, group => {
    const cases = [...groupBy(group, change => change.id).values()].map(same => same[0]);
    const node = caseCard(group[0].id, group[0].history, [group[0]], describeChange(group[0]));
    node.append(withOthers(cases, one => [caseLink(site.cases.get(one.id), one.history.line), ' ', percent(one.ratio)])[1] || '');
    return node;
  }));
}

const isRecent = (change, {trend}) => trend.slice(-LATELY_RUNS).some(point => point.part === change.part);

function noiseSection(trends) {
  const all = trends.flatMap(history => history.noisiest.map(row => ({...row, history}))).sort((a, b) => b.noise - a.noise);
  const rows = [...groupBy(all, row => row.id).values()].map(same => same[0]);
  return rows.length > 0 && section('Noisiest cases', cards(rows, 3, ({id, noise, history}) =>
    caseCard(id, history, [], `One run in four differs from the one before by ${percent(noise).slice(1)} or more.`)));
}

async function frontPage() {
  const [findings, trends] = await Promise.all([openFindings(), readTrends(site.timelines)]);
  const open = findings.filter(finding => !finding.mute);
  const cases = open.reduce((sum, finding) => sum + finding.cases.length, 0);
  const latest = [...site.parts.values()].filter(part => ['run', 'import'].includes(part.command)).at(-1) ?? [...site.parts.values()].at(-1);
  const {word, text} = headlineOf(latest.run);
  const top = heading(open.length ? countOf(open.length, 'open finding') + (cases > open.length ? `, in ${countOf(cases, 'case')}` : '') : 'No open findings',
    html('p', {}, 'The latest is ', runLink(latest.run), ` of ${day(latest)}: `, badge(word), ' ', text),
    faint(`${countOf(site.runs.size, 'run')} since ${day(site.parts.values().next().value)}, with ${countOf(site.cases.size, 'case')}.`));
  top.dataset.verdict = open.length ? 'FAIL' : word === 'FAIL' ? 'PASS' : word;
  return [top, findings.length > 0 && section('Open findings', findingTable(findings)),
    trends.length > 0 && trendSection(trends),
    changeSection(`Largest changes in the last ${LATELY_RUNS} runs`, trends, isRecent), noiseSection(trends)];
}
