// These views list the cases, and show the history of one.

const MOVE_CAUSES = {new: 'its first run', faster: 'it got faster', accepted: 'a finding was accepted', compiler: 'the compiler changed'};

const operatorLink = (c, line) => link({operator: c.family, ...subjectState(c.subject), ...(line && lineState(line))}, c.family);

function casesPage() {
  const rows = [...site.cases.values()];
  return [heading(countOf(rows.length, 'case')), html('section', {}, browser({rows, textOf: fullName, hint: CASE_HINT, first: 50, columns: () => [
    {title: 'Case', style: 'name', key: c => c.name, cell: c => caseLink(c)},
    {title: 'Operator or benchmark', style: 'name', key: c => c.family, cell: c => operatorLink(c)},
  ]}))];
}

// Returns the cases that differ from one in no other axes than these.
function siblingsOf(c, ...axes) {
  const fixed = ['subject', 'attributes', ...site.axes.filter(key => !axes.includes(key))];
  return c.op === null ? [c] : [...site.cases.values()].filter(other => fixed.every(key => other[key] === c[key]));
}

// Returns each overlay's title, and its series {name, c, line}.
function overlaysOf(c, line) {
  const acrossLines = (key, fixed) => {
    const lines = linesOf(c.subject).filter(other => fixed.every(one => other[one] === line[one]));
    return [key, lines.map(other => ({name: lineName(other, lines), c, line: other}))];
  };
  return new Map([acrossLines('machine', ['branch', 'compiler']), acrossLines('branch', ['machine', 'compiler']), acrossLines('compiler', ['machine', 'branch']),
    ...['dtype', 'mode', 'alignment', 'backend'].map(key => [key, siblingsOf(c, key).map(other => ({name: other[key], c: other, line}))]),
  ].filter(([, series]) => series.length > 1));
}

// Puts the parts of several timelines in one order that keeps the order of each.
function mergedParts(lines) {
  const merged = [];
  for (const {parts} of distinct(lines)) {
    let at = 0;
    for (const part of parts) {
      const known = merged.indexOf(part);
      while (known < 0 && at < merged.length && !parts.includes(merged[at]) && merged[at].started <= part.started) ++at;
      if (known < 0) merged.splice(at, 0, part);
      at = (known < 0 ? at : known) + 1;
    }
  }
  return merged;
}

function intervalChart(c, points, {places, axis}, marks) {
  const rated = points.filter(point => point.change !== null).sort((a, b) => places.get(a.at) - places.get(b.at));
  const series = (reach, rest) => ({colour: 'blue', points: rated.map(point => ({x: places.get(point.at), y: (point.change + reach(point)) / 10})), ...rest});
  const bound = {dots: 0, borderWidth: 0, pointHitRadius: 0, backgroundColor: colour('band')};
  const estimate = series(() => 0, {dots: rated.length > 100 ? 0.8 : 2});
  estimate.points.forEach((point, i) => Object.assign(point, {tip: [describePart(rated[i].at), `${withMargin(rated[i])}, ${rated[i].verdict}`], open: openRun(rated[i].at)}));
  const all = [estimate, series(point => -point.below, bound), series(point => point.above, {...bound, fill: '-1'})];
  return rated.length > 0 && section('Against its baseline', faint('The change that each run judged, with its 95% interval. It starts from 0 again where the baseline moves.'),
    chart({label: `${c.name} against its baseline`, x: axis, y: changeAxis('change', all), marks, height: 260, series: all}));
}

// Returns what has happened to the case in a timeline, latest first.
function eventsOf(c, line, changes) {
  const ids = idsOf(c);
  const own = rows => rows.filter(row => ids.includes(row.id)).map(row => ({...row, part: site.parts.get(row.part)})).filter(row => line.parts.includes(row.part));
  const {moves, acceptances, diagnosed} = site.events;
  return [
    ...own(moves).map(({part, cause}) => ({part, label: 'baseline', colour: 'purple', text: `This build became the baseline: ${MOVE_CAUSES[cause] ?? cause}.`})),
    ...own(acceptances).map(({part, who, at, reason}) => ({part, label: 'accepted', colour: 'teal', text: [`${who} accepted it on ${at.slice(0, 10)}: `, html('q', {}, reason)]})),
    ...own(diagnosed).map(({part, explained}) => ({part, label: 'diagnosed', colour: 'faint', explained, text: 'See the diagnosis below.'})),
    ...changes.map(change => ({part: site.parts.get(change.part), label: 'change', change, text: describeChange(change)})),
  ].sort((a, b) => line.parts.indexOf(b.part) - line.parts.indexOf(a.part));
}

function diagnosisSection(c, events) {
  const diagnosed = events.filter(event => event.explained && hasReport(event.part.run));
  const list = html('div');
  return diagnosed.length > 0 && section('Diagnoses', list, paged(list, diagnosed, 1, ({part, explained}) =>
    later(load(`run-${part.run}`, 'diagnoses').then(({rows}) => diagnosisCard(
      ['In ', runLink(part.run), explained !== c.id && [', by way of ', caseLink(site.cases.get(explained))]], rows.filter(row => row.id === explained))))));
}

function askedCases(isMeant, what) {
  const found = [...site.cases.values()].filter(c => isMeant(c) && [null, c.subject].includes(asked('subject')));
  if (!found.length) throw new Error(`There is no ${what} here.`);
  return found.filter(c => c.subject === found[0].subject);
}

const NO_HISTORY = 'No branch has a time for this. Sweeps and comparisons are no part of the history.';

async function casePage(name) {
  const [c] = askedCases(one => [one.name, `${one.subject}: ${one.name}`].includes(name), `case “${name}”`);
  const line = await askedLine([c]);
  if (!line) return heading(fullName(c), faint(NO_HISTORY));
  const overlays = overlaysOf(c, line);
  const chosen = overlays.get(asked('overlay')) ?? [{c, line}];
  const [points, [{changes}], {findings}, series] = await Promise.all([pointsOf(c, line), readTrends([line]),
    site.report === null ? load(`findings-${line.head}`) : {findings: []},
    Promise.all(chosen.map(async one => ({name: one.name, points: await pointsOf(one.c, one.line)})))]);
  const measured = new Set([points, ...series.map(one => one.points)].flat().map(point => point.at));
  const events = eventsOf(c, line, changes.filter(change => change.id === c.id));
  const across = runAxis(mergedParts([line, ...chosen.map(one => one.line)]).filter(part => measured.has(part)), asked('by') === 'date');
  const marked = [...measured].find(part => String(part.run) === asked('mark'));
  const marks = [
    ...events.filter(event => event.change).flatMap(event => changeMark(event.change, across.places)),
    ...[...groupBy(events.filter(event => !event.change && measured.has(event.part)), event => event.part)].map(([part, same]) =>
      ({x: across.places.get(part), colour: same[0].colour, label: distinct(same.map(event => event.label)).join(', ')})),
    ...marked ? [{x: across.places.get(marked), colour: 'faint', label: `run ${marked.run}`}] : []];
  const last = points.at(-1);
  const rows = [...points].reverse().map(point => ({...point, c}));
  return [heading(fullName(c),
    html('p', {class: 'sentence'}, `${quantity(last.value, c.unit)} in `, runLink(last.at.run), ': ', tinted(last.verdict, last.verdict), last.change !== null && `, ${withMargin(last)}`),
    findings.filter(f => f.id === c.id).map(f => html('p', {}, 'It has been ', tinted(f.verdict, f.verdict), ' since ', runLink(site.parts.get(f.opened).run), f.mute && `, and is ${f.mute}`)),
    faint(joined([[c.op === null ? 'Benchmark ' : 'Operator ', operatorLink(c, line)], line.branch, line.machine, idsOf(c).length > 1 && `formerly ${idsOf(c).slice(1).map(id => site.cases.get(id).name).join(', ')}`], ' · '))),
  section('History', controls(lineChoice(line), choice('By', 'by', [['commit', 'commit'], ['date', 'date']], asked('by')),
    choice('Overlay', 'overlay', [['none', 'nothing'], ...[...overlays.keys()].map(key => [key, key === 'branch' ? 'branches' : `${key}s`])], asked('overlay'))),
  historyChart(`History of ${c.name}`, series.filter(one => one.points.length), c.unit, across, marks, 340)),
  intervalChart(c, points, across, marks),
  events.length > 0 && section('Events', table([
    {title: 'Run', style: 'commits', cell: event => [runLink(event.part.run), ` · ${day(event.part)}`]},
    {title: 'Commit', style: 'commits', cell: event => commitLink(event.part)},
    {title: 'Event', cell: event => event.label},
    {title: 'Detail', style: 'detail', cell: event => event.text}], events, 10)),
  diagnosisSection(c, events),
  section('Runs', table([
    {title: 'Run', style: 'commits', cell: row => [runLink(row.at.run), ` · ${day(row.at)}`]},
    {title: 'Commit', style: 'commits', cell: row => commitLink(row.at)},
    {title: 'Verdict', cell: row => tinted(row.verdict, row.verdict)},
    valueColumn(c.unit === 'ns' ? 'Time' : 'Value', rows, row => row.value),
    {title: 'Change', style: 'number', cell: row => faintMargin(sizeOf(row))}], rows, 8))];
}
