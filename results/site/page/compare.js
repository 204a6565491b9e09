// This view sets two runs side by side. It measures nothing, so it gives no verdicts.

function compareForm(base, candidate) {
  const field = (id, title, value) => html('label', {}, title, ' ', html('input', {id, value, required: '', size: 12, placeholder: 'run or commit'}));
  const submit = event => {
    event.preventDefault();
    location.assign(hashOf({compare: ['base', 'candidate'].map(id => document.getElementById(id).value.trim()).join('..')}));
  };
  return html('form', {class: 'controls', submit}, field('base', 'Base', base), field('candidate', 'New', candidate), html('button', {}, 'Compare'));
}

// A commit stands for its latest clean run, on the other side's kind of machine if it has one there.
function partNamed(text, machine) {
  if (/^[1-9]\d{0,5}$/.test(text) && site.runs.has(Number(text))) return site.runs.get(Number(text))[0];
  const fit = part => 4 * ['run', 'import'].includes(part.command) + 2 * !part.dirty + (part.machine === machine);
  return partsAt(text).reverse().sort((a, b) => fit(b) - fit(a))[0];
}

// A ratio is paired if the new run timed the base's very build, or if both timed one baseline.
// Otherwise the machine's mood is in it.
function comparedRow(before, now, builds) {
  if (before?.value === undefined || before.value === null) return {evidence: 'only new'};
  if (now?.value === undefined || now.value === null) return {evidence: 'only base'};
  const isPaired = row => row.baseline !== null && row.change !== null && row.verdict !== 'inconclusive';
  if (isPaired(now) && builds.includes(now.baseline)) return {evidence: 'paired', change: now.change, below: now.below, above: now.above, size: now.size};
  if (!isPaired(now) || !isPaired(before) || now.baseline !== before.baseline)
    return {evidence: 'unpaired', change: 1000 * (before.value > 0 ? now.value / before.value - 1 : now.value)};
  const ratio = ratioOf(now.change) / ratioOf(before.change);
  const margin = ratio * Math.hypot(...[now, before].map(row => (row.below + row.above) / 2 / ratioOf(row.change)));
  return {evidence: 'paired', change: 1000 * (ratio - 1), below: margin, above: margin};
}

async function comparePage(range) {
  const [baseText = '', newText = ''] = range.split(/\.{2,3}/);
  const top = heading('Compare two runs or commits', compareForm(baseText, newText));
  if (!range) return top;
  let base, candidate;
  try {
    candidate = partNamed(newText);
    base = partNamed(baseText, candidate.machine);
  } catch (error) {
    top.append(html('p', {role: 'alert', class: 'red'}, error.message));
    return top;
  }
  const [before, now] = await Promise.all([base, candidate].map(async part => indexBy((await load(`run-${part.run}`, 'report')).cases, 'id')));
  const builds = site.runs.get(base.run).map(part => part.build);
  const rows = distinct([...now.keys(), ...before.keys()]).map(id => ({c: site.cases.get(id), base: before.get(id)?.value ?? null, now: now.get(id)?.value ?? null, id}))
    .filter(row => row.base !== null || row.now !== null).map(row => ({change: null, ...comparedRow(before.get(row.id), now.get(row.id), builds), ...row}));
  const weight = row => row.change === null ? -1 : Math.abs(Math.log(ratioOf(row.change)));
  rows.sort((a, b) => weight(b) - weight(a));
  const timed = rows.filter(row => row.change > -1000 && row.change !== null && row.c.unit === 'ns');
  const mean = Math.exp(timed.reduce((sum, row) => sum + Math.log(ratioOf(row.change)), 0) / timed.length);
  const describe = part => [runLink(part.run), ` (${day(part)})`];
  const line = lineWith(candidate);
  top.append(html('div', {}, html('p', {class: 'sentence'}, 'From ', describe(base), ' to ', describe(candidate),
    timed.length ? `, the geometric mean of ${countOf(timed.length, 'time')} moved ${percent(mean)}.` : ', no timed case is in both.'),
  candidate.commit && html('p', {}, 'Commits ', rangeLinks(base, candidate)),
  site.runs.get(candidate.run).every(part => part.build && builds.includes(part.build)) && html('p', {class: 'amber'}, 'Both runs timed the same build.'),
  base.machine !== candidate.machine && html('p', {class: 'amber'}, `The machines differ: ${base.machine}, and then ${candidate.machine}.`),
  faint('A paired change comes from builds that were timed in turns, so it need not be the ratio of the two times. An unpaired one may be the machine’s.')));
  const times = shown => shown.flatMap(row => [{c: row.c, value: row.base}, {c: row.c, value: row.now}]);
  return [top, html('section', {}, browser({rows, textOf: row => fullName(row.c), hint: CASE_HINT, tagsOf: row => [row.evidence],
    tags: ['paired', 'unpaired', 'only base', 'only new'], columns: shown => [
      {title: 'Case', style: 'name', key: row => row.c.name, cell: row => caseLink(row.c, line?.subject === row.c.subject ? line : null, candidate.run)},
      ...[['Base', 'base'], ['New', 'now']].map(([title, key]) => valueColumn(title, times(shown), row => row[key] ?? row.value ?? null)),
      {title: 'Change', style: 'number', key: row => -row.change, cell: row => row.change !== null &&
        faintMargin(row.evidence === 'paired' ? sizeOf(row) : percent(ratioOf(row.change)))},
      {title: 'Evidence', key: row => row.evidence, cell: row => row.evidence}]}))];
}
