// These functions write quantities as the terminal's reports do.

const count = number => number.toLocaleString('en-US');
const countOf = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
const rounded = value => count(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

const SCALES = {
  ns: [1000, ['ns', 'µs', 'ms', 's']],
  bytes: [1024, ['B', 'KiB', 'MiB', 'GiB']],
  elements: [1024, ['', 'K', 'M', 'G']],
};

// Returns the unit that suits a value, so that a whole axis or column can share it.
function unitFor(value, base) {
  const [step, names] = SCALES[base] ?? [1, [base]];
  let power = 0;
  while (power + 1 < names.length && Number.isFinite(value) && value / step ** power >= 999.5) ++power;
  const size = step ** power;
  return {name: names[power], size, format: one => `${rounded(one / size)} ${names[power]}`.trim()};
}

const quantity = (value, base) => unitFor(value, base).format(value);
const time = ns => quantity(ns, 'ns');
const size = elements => quantity(elements, 'elements').replace(' ', '');

function percent(ratio) {
  const change = 100 * (ratio - 1);
  return `${change < 0 ? '-' : '+'}${ratio >= 1.9995 ? count(Math.round(change)) : Math.abs(change).toFixed(1)}%`;
}

// The data gives a change, and how far its interval reaches below and above it, in thousandths.
const ratioOf = thousandths => 1 + thousandths / 1000;

function withMargin({change, below, above}) {
  const margin = Math.max(below, above) / 10;
  return `${percent(ratioOf(change))} ±${change >= 1000 ? count(Math.round(margin)) : margin.toFixed(1)}`;
}

const DAY_MS = 86400000;
const day = part => part.started.slice(0, 10);
const shortCommit = commit => commit.slice(0, 8);
const shortMachine = kind => kind.replace(/, L1.*?(?=, (?!L\d)|$)/, '');
