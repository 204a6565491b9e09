'use strict';
// Elements are built from nodes and never from markup, so that every name stays text.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(child => child !== null));
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

function scaled(value, step, units) {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; ++unit) value /= step;
  return Number(value.toPrecision(3)) + units[unit];
}
const time = ns => scaled(ns, 1000, [' ns', ' µs', ' ms', ' s']);
const size = elements => scaled(elements, 1024, ['', 'K', 'M', 'G']);
const count = number => number.toLocaleString('en-US');
const quantity = (value, unit) => unit === 'ns' ? time(value)
  : unit === 'bytes' ? scaled(value, 1024, [' B', ' KiB', ' MiB', ' GiB']) : count(Number(value.toFixed(1)));
const change = ratio =>
  ratio >= 2 ? ratio.toFixed(2) + '×' : (ratio >= 1 ? '+' : '−') + Math.abs(100 * (ratio - 1)).toFixed(1) + '%';

// Maps logarithms onto [from, to]. The range is widened to `least`, so that noise looks small.
function logScale(values, from, to, least) {
  const low = Math.log(Math.min(...values));
  const high = Math.log(Math.max(...values));
  const range = Math.max(high - low, least);
  const start = (low + high - range) / 2;
  const scale = value => from + (to - from) * (Math.log(value) - start) / range;
  scale.ticks = [0, 0.5, 1].map(share => Math.exp(start + share * range));
  return scale;
}

const polyline = points => svg('polyline', {class: 'line', points: points.map(p => p.map(v => v.toFixed(1))).join(' ')});

// Lines are {name, points: [{x, y, tip}], dots, joined}, marks {x, name, label}, ticks {x, label}.
function chart({lines, marks, ticks, across, format, width = 380, height = 170}) {
  const [left, right, top, bottom] = [56, width - 12, 24, height - 22];
  const x = value => left + 4 + (right - left - 8) * across(value);
  const y = logScale(lines.flatMap(line => line.points.map(p => p.y)), bottom - 4, top + 4, 0.2);
  const anchor = at => at > right - 36 ? 'end' : at < left + 36 ? 'start' : 'middle';
  return svg('svg', {class: 'chart', viewBox: `0 0 ${width} ${height}`, role: 'img'},
    y.ticks.map(value => svg('g', {},
      svg('line', {class: 'grid', x1: left, x2: right, y1: y(value), y2: y(value)}),
      svg('text', {x: left - 6, y: y(value) + 4, 'text-anchor': 'end'}, format(value)))),
    ticks.map(tick => svg('text', {x: x(tick.x), y: height - 5, 'text-anchor': anchor(x(tick.x))}, tick.label)),
    marks.map(mark => svg('g', {class: mark.name},
      svg('line', {class: 'mark', x1: x(mark.x), x2: x(mark.x), y1: top - 4, y2: bottom}),
      svg('text', {class: 'label', x: x(mark.x), y: top - 8, 'text-anchor': anchor(x(mark.x))}, mark.label))),
    lines.map(line => svg('g', {class: line.name},
      line.joined === false ? null : polyline(line.points.map(p => [x(p.x), y(p.y)])),
      line.points.map(p => svg('circle', {cx: x(p.x), cy: y(p.y), r: line.dots}, svg('title', {}, p.tip))))));
}

function sparkline(points, runs) {
  if (points.length < 2) return '';
  const y = logScale(points.map(p => p.y), 17, 1, 0.3);
  return svg('svg', {class: 'times', width: 120, height: 18}, polyline(points.map(p => [1 + 118 * p.x / (runs - 1), y(p.y)])));
}

// Draws a chart whose x axis counts elements.
function sizeChart(lines, marks, format) {
  const sizes = lines.flatMap(line => line.points.map(p => p.x));
  const across = logScale(sizes, 0, 1, 0.1);
  return chart({lines, marks, format, across, ticks: across.ticks.map(x => ({x, label: size(Math.round(x))}))});
}

const legend = entries =>
  html('span', {class: 'legend'}, Object.entries(entries).map(([name, label]) => html('span', {class: name}, label)));
