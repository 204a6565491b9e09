// Data comes as scripts that call received(). A report has them all inside it.

const arrived = new Map();
const requests = new Map();

function received(key, members) {
  arrived.set(key, members);
}

function valuesOf(column) {
  if (Array.isArray(column)) return column;
  const values = [];
  for (let i = 0; i < column.repeats.length; i += 2) {
    for (let n = column.repeats[i + 1]; n > 0; --n) values.push(column.repeats[i]);
  }
  return values;
}

const columnsOf = table => Object.entries(table).map(([name, column]) => [name, valuesOf(column)]);

function rowOf(columns, i) {
  const row = {};
  for (const [name, values] of columns) row[name] = values[i];
  return row;
}

function rowsOf(table) {
  const columns = columnsOf(table);
  return (columns[0]?.[1] ?? []).map((_, i) => rowOf(columns, i));
}

const withRows = members => Object.fromEntries(Object.entries(members).map(([name, value]) =>
  [name, value !== null && typeof value === 'object' ? rowsOf(value) : value]));

// Returns a function that gives one case's points, since most of a tile's are never shown.
function tileOf({points}) {
  const columns = columnsOf(points);
  const ids = columns[0][1];
  const places = groupBy(ids.keys(), i => ids[i]);
  return id => (places.get(id) ?? []).map(i => rowOf(columns, i));
}

function load(piece, name = 'all', decode = withRows) {
  const key = `${piece}/${name}`;
  const fetchScript = () => new Promise((resolve, reject) => document.head.append(html('script', {
    src: `opbench-data/${site.folders.get(piece).folder}/${name}.js`,
    load: resolve,
    error: () => {
      requests.delete(key);
      reject(new Error('Some data could not be loaded. The site may have been updated, so reload the page.'));
    },
  })));
  if (!requests.has(key)) requests.set(key, (arrived.has(key) ? Promise.resolve() : fetchScript()).then(() => decode(arrived.get(key))));
  return requests.get(key);
}

// A part is one subject of one run. A timeline has the parts of a subject's branch on one kind of
// machine, in the order of their commits.
const site = {};

function readIndex() {
  const index = withRows(arrived.get('index'));
  const numbers = text => text.split(' ').map(Number);
  Object.assign(site, index, {
    parts: indexBy(index.parts, 'part'),
    runs: groupBy(index.parts, part => part.run),
    machines: indexBy(index.machines, 'id'),
    folders: indexBy(index.folders, 'key'),
    blocks: index.blocks.map(block => ({...block, parts: new Set(numbers(block.parts))})),
  });
  site.timelines = index.timelines.map(line => ({...line, parts: numbers(line.parts).map(id => site.parts.get(id))}));
  // The branch with most runs of its own is the one that people mean, and then its latest machine.
  const own = line => line.parts.filter(part => (part.branch ?? '') === line.branch).length;
  const weights = groupBy(site.timelines, line => line.head);
  const weight = line => weights.get(line.head).reduce((sum, one) => sum + own(one), 0);
  site.timelines.sort((a, b) => weight(b) - weight(a) || b.parts.at(-1).started.localeCompare(a.parts.at(-1).started));
}

const headlineOf = run => arrived.get(`run-${run}/headline`);
const hasReport = run => site.folders.has(`run-${run}`);

async function readCases() {
  if (site.cases) return;
  const {cases, axes, ...events} = await load('cases');
  Object.assign(site, {cases: indexBy(cases, 'id'), axes: axes.map(axis => axis.key), events});
  site.hasSubjects = cases.some(c => c.subject !== cases[0].subject);
}

const fullName = c => site.hasSubjects ? `${c.subject}: ${c.name}` : c.name;

// Returns the ids that a case has had, with its own first.
function idsOf(c) {
  const ids = [c.id];
  for (const {id, former} of [...site.events.renames].reverse()) {
    if (ids.includes(id) && !ids.includes(former)) ids.push(former);
  }
  return ids;
}

// Returns a case's points in some parts of a timeline, in their order.
async function pointsOf(c, line, parts = line.parts) {
  const found = new Map();
  for (const id of idsOf(c).reverse()) {
    const tile = Math.floor(id / site.cases_in_tile);
    const blocks = site.blocks.filter(block => tile < block.tiles && parts.some(({part}) => block.parts.has(part)));
    for (const pointsIn of await Promise.all(blocks.map(block => load(block.key, tile, tileOf)))) {
      for (const point of pointsIn(id)) {
        if (point.machine === null || site.machines.get(point.machine).kind === line.machine) found.set(point.part, point);
      }
    }
  }
  return parts.filter(({part}) => found.has(part)).map(part => ({...found.get(part.part), at: part}));
}

// Names a timeline by what tells it from the others.
function lineName(line, among = site.timelines) {
  const differs = (key, lines = among) => lines.some(other => other[key] !== line[key]);
  const own = among.filter(other => other.subject === line.subject);
  const machine = shortMachine(line.machine);
  const words = [differs('subject') && line.subject, differs('branch', own) && (line.branch || 'no branch'), differs('compiler', own) && line.compiler,
    differs('machine', own) && (differs('machine', own.filter(other => shortMachine(other.machine) === machine)) ? line.machine : machine)];
  return words.filter(Boolean).join(' · ') || [line.subject, line.branch].filter(Boolean).join(' · ');
}
