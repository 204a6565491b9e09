'use strict';
// Elements are built from nodes and never from markup, so that every name stays text.

function html(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  return fill(node, children);
}

// Replaces a node's children. Lists are flattened, and null and false are left out.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== false && child !== undefined) node.append(child);
  }
  return node;
}

const faint = (...children) => html('p', {class: 'faint'}, children);
const tinted = (tint, ...children) => html('span', {class: tint}, children);
const section = (title, ...children) => html('section', {}, html('h2', {}, title), children);
const heading = (title, ...children) => html('header', {}, html('h1', {}, title), children);
const controls = (...children) => html('div', {class: 'controls'}, children);
const card = (title, ...children) => html('div', {}, html('h3', {}, title), children);
const joined = (nodes, separator) => nodes.filter(Boolean).map((node, i) => i ? [separator, node] : node);

// Draws the first few items into `parent`, and returns a button for more.
function paged(parent, items, first, draw) {
  let shown = 0;
  const button = html('button', {class: 'more', click: () => add(4 * first)});
  const add = amount => {
    parent.append(...items.slice(shown, shown += amount).map(draw));
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${count(items.length - shown)} left)`;
  };
  add(first);
  return button;
}

function cards(items, first, draw) {
  const grid = html('div', {class: 'cards'});
  return [grid, paged(grid, items, first, draw)];
}

// Returns a node that gets its content once that has loaded.
function later(promise) {
  const node = html('div', {'aria-busy': true});
  promise.then(content => fill(node, content), error => fill(node, faint(error.message)))
    .then(() => node.removeAttribute('aria-busy'));
  return node;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const distinct = values => [...new Set(values)];
const indexBy = (items, key) => new Map(items.map(item => [item[key], item]));
const least = values => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = values => values.reduce((a, b) => Math.max(a, b), -Infinity);
