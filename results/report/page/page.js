const data = JSON.parse(document.getElementById('data').textContent);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

function show(id, ...children) {
  document.getElementById(id).hidden = false;
  fill(document.getElementById(id), {}, children);
}

// Draws the first few items into `parent`, and returns a button for more.
function paged(parent, items, first, draw) {
  let shown = 0;
  const add = amount => {
    parent.append(...items.slice(shown, shown += amount).map(draw));
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${count(items.length - shown)} left)`;
  };
  const button = html('button', {class: 'more', click: () => add(4 * first)});
  add(first);
  return button;
}

const activated = action => ({tabindex: 0, click: action, keydown: event => event.key === 'Enter' && action(event)});

// This part draws the history of each case.

const changesOf = groupBy(data.changes, c => c.row);
const shifts = changesOf.get(null) ?? [];
data.cases.forEach((c, row) => c.changes = changesOf.get(row) ?? []);

// A count may be 0, so its point lies at one more.
function pointsOf(c) {
  if (c.unit !== 'ns') return (c.times ?? '').split(',').map((y, x) => ({x, y: Number(y)})).filter(p => p.y > 0);
  const points = [];
  for (let x = 0; c.times !== null && x < data.runs.length; ++x) {
    const digit = i => c.times.charCodeAt(2 * x + i) - 48;
    if (digit(0) >= 0) points.push({x, y: c.low * 2 ** ((64 * digit(0) + digit(1)) / 256)});
  }
  return points;
}

const day = x => data.runs[x].started.slice(0, 10);
const describe = c => `${change(c.ratio)} from run ${data.runs[c.at].run} (${[day(c.at), c.commits].filter(Boolean).join(', ')}): ` +
  (c.cause === 'unknown' ? 'code or environment' : c.cause);
const tint = c => c.cause === 'environment' ? 'environment' : c.ratio > 1 ? 'slower' : 'faster';

function historyChart(c, width) {
  const last = data.runs.length - 1;
  const format = y => quantity(c.unit === 'ns' ? y : Math.max(y - 1, 0), c.unit);
  const points = pointsOf(c).map(p =>
    ({...p, tip: `run ${data.runs[p.x].run}, ${day(p.x)} ${data.runs[p.x].commit.slice(0, 8)}: ${format(p.y)}`}));
  return chart({
    lines: [{name: 'times', points, dots: points.length > 60 && width < 500 ? 1 : 2}],
    marks: [...shifts.map(s => ({x: s.at - 0.5, name: 'faint', label: c.changes.length ? '' : 'whole run'})),
            ...c.changes.map(one => ({x: one.at - 0.5, name: tint(one), label: change(one.ratio)}))],
    ticks: [0, last].map(x => ({x, label: day(x)})),
    across: x => x / Math.max(last, 1), format, width});
}

function showChanges() {
  const changed = data.cases.filter(c => c.changes.length);
  if (!changed.length && !shifts.length) return;
  const weight = c => Math.abs(Math.log(c.changes.at(-1).ratio));
  changed.sort((a, b) => b.changes.at(-1).at - a.changes.at(-1).at || weight(b) - weight(a));
  const cards = html('div', {class: 'cards'});
  show('changes', shifts.map(s => html('p', {class: 'environment'}, 'The whole run moved ' + describe(s))), cards,
    paged(cards, changed, 3, c =>
      html('div', {}, html('h3', {}, c.name), html('p', {class: 'faint'}, describe(c.changes.at(-1))), historyChart(c, 380))));
}

// This part draws the findings and the table of cases.

function showFindings() {
  if (!data.findings.length) return;
  const body = html('tbody');
  show('findings', html('table', {}, body), paged(body, data.findings, 6, f => html('tr', {},
    html('td', {class: f.verdict}, f.verdict),
    html('td', {class: 'name'}, f.name, html('code', {}, f.command)),
    html('td', {class: 'number ' + f.verdict}, f.size),
    html('td', {class: 'detail'}, f.detail))));
}

function showExplanations() {
  const cards = [...groupBy(data.explanations, row => row.name)].map(([name, rows]) =>
    explanationCard(name, rows, data.frames.filter(frame => frame.of === name)));
  if (cards.length) show('explanations', ...cards);
}

const verdicts = ['failed', 'changed', 'slower', 'wrong', 'faster', 'environment', 'layout', 'inconclusive', 'missing', 'same', 'new', 'skipped'];
const rank = c => Math.min(verdicts.indexOf(c.verdict), c.wrong ? verdicts.indexOf('wrong') : verdicts.length);
const orBlank = (value, format) => value === null ? '' : format(value);
const columns = [
  {title: 'Case', name: 'name', key: c => c.name, cell: c => c.name},
  {title: 'Verdict', key: rank, cell: c => html('span', {class: c.verdict}, c.verdict)},
  {title: data.cases.every(c => c.unit === 'ns') ? 'Time' : 'Value', name: 'number', key: c => -c.value,
   cell: c => orBlank(c.value, value => quantity(value, c.unit))},
  {title: 'Change', name: 'number', key: c => -(c.ratio ?? 0), needs: 'ratio',
   cell: c => (c.change ?? '').split(/(?= ±)/).map((part, i) => i ? html('span', {class: 'faint'}, part) : part)},
  {title: 'GB/s', name: 'number', key: c => -c.gbs, needs: 'gbs', cell: c => orBlank(c.gbs, v => v.toFixed(1))},
  {title: 'Regret', name: 'number', key: c => -c.regret, needs: 'regret',
   cell: c => html('span', {class: c.wrong ? 'wrong' : ''}, orBlank(c.regret, v => v.toFixed(2)))},
  {title: 'History', key: c => -c.changes.length, needs: 'times', cell: c => sparkline(pointsOf(c), data.runs.length)},
  {title: 'Note', name: 'faint', key: c => -c.note.length, needs: 'note', cell: c => c.note},
].filter(column => !column.needs || data.cases.some(c => c[column.needs]));

function caseRow(c) {
  let detail = null;
  const toggle = () => {
    if (detail !== null) {
      detail.remove();
      detail = null;
    } else if (pointsOf(c).length) {
      row.after(detail = html('tr', {}, html('td', {colspan: columns.length},
        historyChart(c, 1100), c.changes.map(one => html('p', {class: tint(one)}, describe(one))))));
    }
  };
  const row = html('tr', activated(toggle), columns.map(column => html('td', {class: column.name ?? ''}, column.cell(c))));
  return row;
}

// The filter is in the address too, so that a link can carry it.
function showCases() {
  const filter = document.getElementById('filter');
  const view = html('div');
  const state = {verdict: null, column: columns[1], direction: 1};
  const has = (c, verdict) => verdict === 'wrong' ? c.wrong : c.verdict === verdict;
  const draw = () => {
    const terms = filter.value.split(/\s+/).filter(Boolean).map(term =>
      new RegExp(term.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*'), 'i'));
    const {key} = state.column;
    const rows = data.cases.filter(c => (!state.verdict || has(c, state.verdict)) && terms.every(term => term.test(c.name)));
    rows.sort((a, b) => state.direction * ((key(a) > key(b)) - (key(a) < key(b))) || (b.ratio ?? 0) - (a.ratio ?? 0));
    const sortBy = column => () => {
      state.direction = state.column === column ? -state.direction : 1;
      state.column = column;
      draw();
    };
    const body = html('tbody');
    view.replaceChildren(
      html('table', {}, html('thead', {}, html('tr', {}, columns.map(column =>
        html('th', {class: column.name === 'number' ? 'number' : '', ...activated(sortBy(column))},
          column.title + (column !== state.column ? '' : state.direction > 0 ? ' ▾' : ' ▴'))))), body),
      rows.length ? paged(body, rows, 15, caseRow) : html('p', {class: 'faint'}, 'No case matches.'));
    document.getElementById('chips').replaceChildren(...verdicts.flatMap(verdict => {
      const total = data.cases.filter(c => has(c, verdict)).length;
      const pick = () => {
        state.verdict = state.verdict === verdict ? null : verdict;
        draw();
      };
      return total ? html('button', {class: verdict, 'aria-pressed': state.verdict === verdict, click: pick}, `${count(total)} ${verdict}`) : [];
    }));
  };
  filter.value = new URLSearchParams(location.hash.slice(1)).get('filter') ?? '';
  filter.addEventListener('input', () => {
    history.replaceState(null, '', '#' + new URLSearchParams({filter: filter.value}));
    draw();
  });
  show('cases', view);
  draw();
}

// This part draws the charts for OpenMP, the roofline and the GPU.

function modeCard([kernel, points]) {
  const extent = p => p.dimension ? `${p.dimension}=${p.elements}` : `${count(p.elements)} elements`;
  const line = (mode, style) => ({name: mode, ...style, points: points.filter(p => p[mode] !== null).map(p =>
    ({x: p.elements, y: p[mode], tip: `${mode}, ${extent(p)}: ${time(p[mode])}` + (mode === 'auto' ? ` on ${p.threads}` : '')}))});
  const crossover = points.find(p => p.crossover);
  return html('div', {}, html('h3', {}, kernel),
    html('p', {class: 'faint'}, crossover ? `Parallel wins from ${extent(crossover)}` : 'Parallel is not seen to win'),
    sizeChart([line('never', {dots: 2}), line('always', {dots: 2}), line('auto', {dots: 4.5, joined: points.every(p => p.always === null)})],
      crossover ? [{x: crossover.elements, name: 'faint', label: 'crossover'}] : [], time));
}

function showModes() {
  if (!data.modes.length) return;
  const byOperator = groupBy(groupBy(data.modes, p => p.kernel), ([kernel]) => kernel.split('/')[0]);
  const view = html('div');
  const draw = () => {
    const cards = html('div', {class: 'cards'});
    view.replaceChildren(cards, paged(cards, byOperator.get(choice.value), 3, modeCard));
  };
  const choice = html('select', {change: draw, 'aria-label': 'Operator'}, [...byOperator.keys()].sort().map(op => html('option', {}, op)));
  const suspect = data.cases.find(c => c.wrong)?.name.split('/')[0];
  if (byOperator.has(suspect)) choice.value = suspect;
  show('modes', html('div', {class: 'controls'}, choice, legend({never: '● never', always: '● always', auto: '○ auto'})), view);
  draw();
}

function showRegions() {
  if (!data.regions.length) return;
  const row = (tag, cells) => html('tr', {}, cells.map(cell => html(tag, {}, String(cell ?? ''))));
  const table = html('table', {}, row('th', Object.keys(data.regions[0])));
  show('regions', table, paged(table, data.regions, 20, region => row('td', Object.values(region))));
}

function showRegret() {
  if (!data.regret.length) return;
  const sizes = [...new Set(data.regret.map(cell => cell.elements))].sort((a, b) => a - b);
  const draw = cell => {
    if (!cell) return html('td');
    const heat = Math.min(Math.max((cell.mean - 1.01) / 0.25, cell.wrong ? 0.3 : 0), 1);
    return html('td', {style: `background: rgb(220 60 40 / ${0.55 * heat})`, title: `${count(cell.decisions)} decisions`},
      cell.mean.toFixed(3), html('small', {}, `worst ${cell.worst.toFixed(2)}` + (cell.wrong ? `, ${cell.wrong} wrong` : '')));
  };
  show('regret', html('p', {class: 'faint'}, 'Auto’s time over the faster mode’s: the geometric mean of the decisions on trusted cores.'),
    html('table', {class: 'map'},
      html('tr', {}, html('th', {}, 'Elements'), sizes.map(n => html('th', {}, `${size(n)} to ${size(4 * n)}`))),
      [...groupBy(data.regret, cell => cell.dtype)].map(([dtype, cells]) =>
        html('tr', {}, html('th', {}, dtype), sizes.map(n => draw(cells.find(cell => cell.elements === n)))))));
}

function rooflineCard([kernel, rows]) {
  const rounded = value => count(Number(value.toPrecision(3)));
  const points = rows.map(row =>
    ({x: row.intensity, y: row.rate, tip: `${row.name}: ${rounded(row.rate)} of ${rounded(row.roof)} GFLOP/s`}));
  const [peak, bandwidth] = ['peak', 'bandwidth'].map(field => Math.max(...rows.map(row => row[field])));
  const ridge = peak / bandwidth;
  const xs = [ridge, ...points.map(p => p.x)];
  const corners = [Math.min(...xs) / 2, ridge, Math.max(...xs) * 2];
  const roof = corners.map(x => ({x, y: Math.min(peak, bandwidth * x), tip: `${rounded(bandwidth)} GB/s, ${rounded(peak)} GFLOP/s`}));
  const across = logScale(corners, 0, 1, 1);
  return html('div', {}, html('h3', {}, kernel),
    chart({lines: [{name: 'never', dots: 1, points: roof}, {name: 'auto', dots: 4.5, joined: false, points}],
      marks: [], across, format: rounded,
      ticks: across.ticks.map(x => ({x, label: rounded(x)}))}));
}

function showRoofline() {
  if (!data.roofline.length) return;
  const cards = html('div', {class: 'cards'});
  show('roofline', html('div', {class: 'controls'}, html('span', {class: 'faint'}, 'GFLOP/s by FLOP/byte'), legend({never: '— roof', auto: '○ measured'})),
    cards, paged(cards, [...groupBy(data.roofline, row => row.kernel)], 6, rooflineCard));
}

function gpuCard([title, rows]) {
  const line = (name, penaltyOf) => ({name, dots: 2.5, points: rows.filter(row => penaltyOf(row) !== null).map(row => {
    const y = row.gbs / (1 + penaltyOf(row));
    return {x: row.elements, y, tip: `${name}, ${count(row.elements)} elements: ${y.toFixed(0)} GB/s`};
  })});
  const largest = rows.at(-1);
  const facts = [orBlank(largest.share, share => `${(100 * share).toFixed(0)}% of a copy`),
    ...['shifted', 'mixed'].map(name => orBlank(largest[name], penalty => `${name} takes ${change(1 + penalty)}`))];
  return html('div', {}, html('h3', {}, title), html('p', {class: 'faint'}, `At ${size(largest.elements)}: ` + facts.filter(Boolean).join(', ')),
    sizeChart([line('aligned', () => 0), line('shifted', row => row.shifted), line('mixed', row => row.mixed)], [], y => count(Number(y.toPrecision(3)))));
}

function showGpu() {
  if (!data.gpu.length) return;
  show('gpu', html('div', {class: 'controls'}, html('span', {class: 'faint'}, 'GB/s by elements'), legend({aligned: '● aligned', shifted: '● shifted', mixed: '● mixed'})),
    html('div', {class: 'cards'}, [...groupBy(data.gpu, row => row.dtype + (row.cache === 'warm' ? '' : ', cold'))].map(gpuCard)));
}

showFindings();
showExplanations();
showChanges();
showCases();
showRegions();
showModes();
showRegret();
showRoofline();
showGpu();
if (data.remarks.length) show('remarks', html('ul', {}, data.remarks.map(line => html('li', {}, line.text))));
