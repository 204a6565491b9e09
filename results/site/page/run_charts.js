// These sections chart one run: its OpenMP modes, its regrets, its roofline and its GPU.

const MODE_COLOURS = {never: 'blue', always: 'orange', auto: 'teal'};
const ALIGNMENT_COLOURS = {aligned: 'blue', shifted: 'orange', mixed: 'pink'};

// Each band covers the sizes of which the statement says that a mode wins.
function modeCard([kernel, points]) {
  const {dimension, statement} = points[0];
  const {unit, axis} = valueAxis(points.flatMap(point => Object.keys(MODE_COLOURS).map(mode => point[mode])).filter(Boolean), 'ns');
  const series = Object.entries(MODE_COLOURS).map(([mode, own]) => ({name: mode, colour: own,
    ...mode === 'auto' && points.some(point => point.always) && {showLine: false, dots: 5, pointBackgroundColor: 'transparent'},
    points: points.filter(point => point[mode]).map(point => ({x: point.elements, y: point[mode] / unit.size,
      tip: `${mode} at ${count(point.elements)}: ${time(point[mode])}` + (mode === 'auto' ? ` on ${countOf(point.threads, 'thread')}` : '')}))}));
  const marks = [['never', 'serial wins'], ['always', 'parallel wins']].flatMap(([mode, label]) => {
    const sizes = points.filter(point => point.winner === mode).map(point => point.elements);
    return sizes.length ? {x: sizes[0] / 1.2, to: sizes.at(-1) * 1.2, colour: MODE_COLOURS[mode], label} : [];
  });
  return card(kernel, faint(statement), chart({label: `Modes of ${kernel} by size`, series, marks, height: 260,
    x: sizeAxis(points.map(point => point.elements), dimension ?? 'elements'), y: axis}));
}

function modeSection(modes, suspect) {
  if (!modes.length) return null;
  const operators = groupBy(groupBy(modes, point => point.kernel), ([kernel]) => kernel.split('/')[0]);
  const chosen = [asked('op'), suspect, ...operators.keys()].find(op => operators.has(op));
  return section('OpenMP modes by size', controls(choice('Operator', 'op', [...operators.keys()].sort().map(op => [op, op]), chosen)),
    cards(operators.get(chosen), 3, modeCard));
}

function regretSection(cells) {
  const sizes = distinct(cells.map(cell => cell.elements)).sort((a, b) => a - b);
  return cells.length > 0 && section('Regret by dtype and size',
    faint('Auto’s time over the faster mode’s: the geometric mean of the decisions on trusted cores.'),
    heatMap('dtype \\ elements', distinct(cells.map(cell => cell.dtype)).map(dtype => [dtype, dtype]), sizes.map(n => [n, `${size(n)} to ${size(4 * n)}`]), (dtype, n) => {
      const cell = cells.find(one => one.dtype === dtype && one.elements === n);
      return cell && {background: heat(Math.max(cell.mean - 0.01, cell.wrong ? 1.08 : 1), 1.25), tip: countOf(cell.decisions, 'decision'),
        text: [cell.mean.toFixed(3), html('small', {}, `worst ${cell.worst.toFixed(2)}` + (cell.wrong ? `, ${cell.wrong} wrong` : ''))]};
    }));
}

function rooflineCard([kernel, rows]) {
  const points = rows.map(row => ({x: row.intensity, y: row.rate, tip: `${row.name}: ${rounded(row.rate)} of ${rounded(row.roof)} GFLOP/s`}));
  const [peak, bandwidth] = ['peak', 'bandwidth'].map(field => most(rows.map(row => row[field])));
  const x = logAxis('FLOP/byte', [peak / bandwidth / 2, 2 * peak / bandwidth, ...points.map(point => point.x)]);
  const roof = [x.min, peak / bandwidth, x.max].map(at => ({x: at, y: Math.min(peak, bandwidth * at), tip: `${rounded(bandwidth)} GB/s, ${rounded(peak)} GFLOP/s`}));
  return card(kernel, chart({label: `Roofline of ${kernel}`, x, y: logAxis('GFLOP/s', [...roof, ...points].map(point => point.y)), height: 240,
    series: [{name: 'roof', colour: 'blue', dots: 0, points: roof}, {name: 'measured', colour: 'orange', dots: 3, showLine: false, points}]}));
}

const rooflineSection = rows => rows.length > 0 && section('Roofline', cards([...groupBy(rows, row => row.kernel)], 3, rooflineCard));

// A row has its elements, and how much longer than the aligned case the others take, as a share.
function alignmentChart(title, rows) {
  const series = ['shifted', 'mixed'].map(name => ({name, colour: ALIGNMENT_COLOURS[name], dots: 3,
    points: rows.filter(row => row[name] !== null).map(row => ({x: row.elements, y: 100 * row[name], tip: `${name} at ${count(row.elements)}: ${percent(1 + row[name])}`}))}));
  return series.some(one => one.points.length) &&
    chart({label: `Misaligned against aligned, ${title}`, series, x: sizeAxis(rows.map(row => row.elements)), y: changeAxis('time, against aligned', series), height: 240});
}

function gpuSection(all) {
  return all.length > 0 && section('GPU: misaligned against aligned', cards([...groupBy(all, row => row.dtype + (row.cache === 'warm' ? '' : ', cold'))], 9, ([title, rows]) => {
    const {elements, gbs, share} = rows.at(-1);
    return card(title, faint(`At ${size(elements)} elements: ${rounded(gbs)} GB/s`, share !== null && `, ${(100 * share).toFixed(0)}% of a copy`), alignmentChart(title, rows));
  }));
}
