// Chart.js draws every chart. These functions give all of them the same axes, marks and colours.

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const SERIES = ['blue', 'orange', 'teal', 'purple', 'pink', 'sky', 'amber', 'faint'];
const VERDICT_COLOURS = {slower: 'red', changed: 'red', failed: 'red', faster: 'green', inconclusive: 'amber', environment: 'amber', layout: 'amber'};

const linearAxis = (title, format = rounded) =>
  ({type: 'linear', title: {display: true, text: title}, ticks: {maxTicksLimit: 7, callback: value => format(value)}});

// Its ticks are whole powers of the base, and for a short decimal axis 2 and 5 times those.
function logAxis(title, values, base = 10, format = rounded) {
  const [low, high] = [least(values), most(values)];
  const [first, last] = [Math.floor, Math.ceil].map((round, i) => round(Math.log(i ? high : low) / Math.log(base)));
  const stride = Math.ceil((last - first + 1) / 8);
  let ticks = [];
  for (let power = first; power < last + stride; power += stride) ticks.push(base ** power);
  if (base === 10 && last - first < 3) ticks = ticks.flatMap(tick => [tick, 2 * tick, 5 * tick]);
  const min = most(ticks.filter(tick => tick <= low * 1.001));
  const max = least(ticks.filter(tick => tick >= high * 0.999 && tick > min).concat(base * high));
  return {type: 'logarithmic', min, max, title: {display: true, text: `${title}, log scale`},
    afterBuildTicks: axis => axis.ticks = ticks.filter(tick => tick >= axis.min && tick <= axis.max).map(value => ({value})),
    ticks: {maxRotation: 0, callback: value => format(value)}};
}

// It leaves room for a mark around the first and the last size.
function sizeAxis(values, title = 'elements') {
  const axis = logAxis(title, values, 2, size);
  return {...axis, min: axis.min / 1.4, max: Math.min(axis.max, 2 * most(values)) * 1.4};
}

// The axis spans at least a fifth of the level, so that noise looks small.
function valueAxis(values, base) {
  const [low, high] = [least(values), most(values)];
  const isWide = low > 0 && high > 20 * low;
  const unit = unitFor(isWide ? Math.sqrt(low * high) : high, base);
  const title = base === 'ns' ? `time (${unit.name})` : unit.name;
  const scaled = values.map(value => value / unit.size);
  const middle = (low + high) / 2 / unit.size;
  const format = value => value.toLocaleString('en-US', {maximumSignificantDigits: 6});
  return {unit, axis: isWide ? logAxis(title, scaled, 10, format) : {...linearAxis(title, format), suggestedMin: 0.9 * middle, suggestedMax: 1.1 * middle}};
}

// Its values are percentages. A round tick below a large gain could lie below -100%.
function changeAxis(title, series) {
  const axis = linearAxis(title, value => `${value > 0 ? '+' : ''}${count(value)}%`);
  const values = series.flatMap(one => one.points.map(point => point.y));
  return {...axis, suggestedMin: -5, suggestedMax: 5, ticks: {...axis.ticks, includeBounds: false},
    min: most(values) > 100 ? Math.max(least([0, ...values]) - most(values) / 30, -100) : undefined};
}

// Returns an axis for some parts, and each part's place on it. By commit, the parts must be in order.
function runAxis(parts, byDate) {
  const places = new Map(parts.map((part, i) => [part, byDate ? Date.parse(part.started) / DAY_MS : i]));
  const [min, max] = [least([...places.values()]), most([...places.values()])];
  const hasCommits = parts.some(part => part.commit);
  const name = i => parts[i]?.commit ? shortCommit(parts[i].commit).slice(0, 7) : parts[i] ? `run ${parts[i].run}` : '';
  const date = days => new Date(Math.round(days * DAY_MS / 60000) * 60000).toISOString().slice(...(max - min < 8 ? [5, 16] : [0, 10])).replace('T', ' ');
  const margin = Math.max((max - min) / 100, byDate ? 0.001 : 0.3);
  return {places, axis: {
    type: 'linear', min: min - margin, max: max + margin, grid: {display: false},
    title: {display: true, text: byDate ? 'date (UTC)' : hasCommits ? 'commit' : 'run'},
    ticks: {includeBounds: false, maxRotation: 0, autoSkipPadding: 16, precision: byDate && max - min < 8 ? 3 : 0, callback: byDate ? date : name},
  }};
}

// A mark is a line at x, or a band from x to `to`. Labels take two rows, and one without room is
// left out, since the text beside the chart lists every mark.
const markPlugin = {
  id: 'marks',
  beforeDatasetsDraw({ctx, chartArea, scales}, _, {list}) {
    const ends = [-Infinity, -Infinity];
    ctx.save();
    ctx.font = '600 11px system-ui, sans-serif';
    for (const mark of [...list].sort((a, b) => a.x - b.x)) {
      const [left, right] = [mark.x, mark.to ?? mark.x].map(x => scales.x.getPixelForValue(x));
      ctx.fillStyle = colour(mark.colour);
      ctx.globalAlpha = mark.to === undefined ? 0.7 : 0.12;
      ctx.fillRect(left - 0.5, chartArea.top, right - left + 1, chartArea.height);
      ctx.globalAlpha = 1;
      const width = ctx.measureText(mark.label ?? '').width;
      const start = Math.min(Math.max((left + right - width) / 2, chartArea.left), chartArea.right - width);
      const row = ends.findIndex(end => end + 6 < start);
      if (!mark.label || row < 0) continue;
      ends[row] = start + width;
      ctx.fillText(mark.label, start, chartArea.top - 4 - 12 * row);
    }
    ctx.restore();
  },
};

// A series has a name, a colour and points {x, y, tip, colour, open}. Other keys go to Chart.js.
function datasetOf({name, colour: own, points, dots = 2, ...rest}) {
  const stroke = colour(own);
  const colours = points.map(point => point.colour ?? stroke);
  return {label: name, data: points, showLine: true, borderColor: stroke, backgroundColor: stroke, borderWidth: 1.5,
    pointBackgroundColor: colours, pointBorderColor: colours, pointHitRadius: 6,
    pointRadius: points.map(point => point.colour ? Math.max(dots, points.length > 100 ? 1.5 : 2.5) : dots), ...rest};
}

function chart({label, series, x, y, marks = [], height = 220}) {
  const canvas = html('canvas', {role: 'img', 'aria-label': label});
  const pointOf = item => series[item.datasetIndex].points[item.dataIndex ?? item.index];
  const named = series.filter(one => one.name);
  // The legend would take each colour from a first point.
  const generateLabels = drawn => Chart.defaults.plugins.legend.labels.generateLabels(drawn).map(item =>
    ({...item, lineWidth: 0, fillStyle: colour(series[item.datasetIndex].colour)}));
  // Wide charts stand one above the other, so their runs must line up.
  const afterFit = axis => axis.width = Math.max(axis.width, axis.chart.width > 800 ? 90 : 0);
  Chart.defaults.color = colour('faint');
  Chart.defaults.borderColor = colour('rule');
  const config = {type: 'scatter', data: {datasets: series.map(datasetOf)}, plugins: [markPlugin], options: {
    animation: false, maintainAspectRatio: false, scales: {x, y: {...y, afterFit}}, layout: {padding: {top: marks.some(mark => mark.label) ? 28 : 4}},
    interaction: {mode: 'nearest', intersect: false},
    onClick: (_, [item]) => item && pointOf(item).open && location.assign(pointOf(item).open),
    plugins: {
      marks: {list: marks},
      legend: {display: named.length > 1, position: 'bottom', labels: {boxWidth: 10, boxHeight: 10, filter: item => item.text, generateLabels}},
      tooltip: {displayColors: false, filter: item => pointOf(item).tip, callbacks: {label: item => pointOf(item).tip}},
    },
  }};
  // Chart.js takes its size from the page, so it starts once the canvas is there.
  const watcher = new ResizeObserver(() => {
    if (!canvas.isConnected) return;
    watcher.disconnect();
    new Chart(canvas, config);
  });
  watcher.observe(canvas);
  return html('div', {class: 'chart', style: `height: ${height}px`}, canvas);
}

// Returns red above 1 and blue below, at full strength where the ratio or its inverse is `full`.
function heat(ratio, full, strongest = 0.6) {
  const strength = Math.min(Math.abs(Math.log(ratio)) / Math.log(full), 1) * strongest;
  return `rgba(${ratio > 1 ? '220, 60, 40' : '0, 114, 178'}, ${strength.toFixed(2)})`;
}

const describePart = part => [`run ${part.run}`, day(part), part.commit && shortCommit(part.commit)].filter(Boolean).join(', ');
const openRun = part => hasReport(part.run) && hashOf({run: part.run});
const changeColour = change => change.cause === 'environment' ? 'amber' : change.ratio > 1 ? 'red' : 'green';

// A change's band covers the runs between which it came.
function changeMark(change, places) {
  const [x, to] = [change.before, change.part].map(id => places.get(site.parts.get(id)));
  return x === undefined || to === undefined ? [] : {x, to, colour: changeColour(change), label: percent(change.ratio)};
}

// Draws the values of some series {name, points} against a run axis. A single one gets its baseline's
// values beside it, since a pair may have found a change that the machine's speed hides.
function historyChart(label, series, base, {places, axis}, marks, height) {
  const paired = series.length > 1 ? [] : series[0].points.filter(point => point.at.build && point.change !== null && point.change > -1000 && base === 'ns');
  const baselineOf = point => point.value / ratioOf(point.change);
  const {unit, axis: y} = valueAxis([...series.flatMap(one => one.points.map(point => point.value)), ...paired.map(baselineOf)], base);
  const byPlace = (a, b) => a.x - b.x;
  const baseline = {name: 'its baseline', colour: 'faint', dots: 0, borderWidth: 1, borderDash: [4, 3], pointHitRadius: 0,
    points: paired.map(point => ({x: places.get(point.at), y: baselineOf(point) / unit.size, tip: [describePart(point.at), `its baseline took ${time(baselineOf(point))}`]})).sort(byPlace)};
  return chart({label, x: axis, y, marks, height, series: series.map(({name, points}, i) => ({
    name: name ?? 'this build', colour: SERIES[i % SERIES.length], dots: points.length > 100 ? 0.8 : 2,
    points: points.map(point => ({
      x: places.get(point.at), y: point.value / unit.size, open: openRun(point.at),
      colour: series.length === 1 && VERDICT_COLOURS[point.verdict] ? colour(VERDICT_COLOURS[point.verdict]) : undefined,
      tip: [name, describePart(point.at), `${quantity(point.value, base)}, ${point.verdict}`, point.change !== null && withMargin(point)].filter(Boolean),
    })).sort(byPlace),
  })).concat(paired.length ? baseline : [])});
}
