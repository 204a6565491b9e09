// All of a view's state is in the address, after the '#'. Its first key names the view.

const address = () => new URLSearchParams(location.hash.slice(1));
const asked = key => address().get(key);

// What Markdown or a chat would take for the end of a link is escaped, and slashes stay readable.
const escaped = text => encodeURIComponent(text).replace(/%2F/g, '/').replace(/[()*'!~]/g, c => '%' + c.charCodeAt(0).toString(16));

function hashOf(state) {
  return '#' + Object.entries(state).filter(([, value]) => value !== null && value !== undefined)
    .map(([key, value]) => value === '' ? key : `${key}=${escaped(value)}`).join('&');
}

const amended = changes => hashOf({...Object.fromEntries(address()), ...changes});
const link = (state, ...children) => html('a', {href: hashOf(state)}, children);

// Notes a change of state that the view has drawn by itself.
function remember(changes) {
  history.replaceState(null, '', amended(changes));
}

// A choice draws the view again. Its options are pairs of a value and a title.
function choice(title, key, options, chosen, changesOf = value => ({[key]: value})) {
  if (options.length < 2) return null;
  return html('label', {}, title, ' ', html('select', {id: `choice-${key}`, change: event => location.assign(amended(changesOf(event.target.value)))},
    options.map(([value, text]) => html('option', {value, selected: value === chosen}, text))));
}

// This returns only as much as is needed to find the timeline again.
function lineState(line) {
  const rivals = site.timelines.filter(other => other.subject === line.subject);
  return Object.fromEntries(['branch', 'compiler', 'machine'].map(key =>
    [key, rivals.some(other => other[key] !== line[key]) ? line[key] : null]));
}

const linesOf = subject => site.timelines.filter(line => line.subject === subject);

// Returns the timeline that fits the address best, among those that have one of these cases. A GPU
// case, for one, has no history on a machine without a GPU.
async function askedLine(cases) {
  const fit = line => ['machine', 'compiler', 'branch'].reduce((sum, key, i) => sum + (asked(key) === line[key] ? 2 ** i : 0), 0);
  for (const line of linesOf(cases[0].subject).sort((a, b) => fit(b) - fit(a))) {
    if ((await Promise.all(cases.map(c => pointsOf(c, line)))).some(points => points.length)) return line;
  }
  return null;
}

function lineChoice(line) {
  const lines = linesOf(line.subject);
  return choice('History of', 'line', lines.map(one => [one.key, lineName(one, lines)]), line.key,
    key => lineState(lines.find(one => one.key === key)));
}

// Returns the timeline that shows a part best.
function lineWith(part) {
  const lines = linesOf(part.subject).filter(line => line.parts.includes(part));
  return lines.find(line => line.branch === part.branch) ?? lines[0];
}

const subjectState = subject => ({subject: site.hasSubjects ? subject : null});

function caseLink(c, line, run) {
  if (!linesOf(c.subject).length) return fullName(c);
  return link({case: c.name, ...subjectState(c.subject), ...(line && lineState(line)), mark: run}, fullName(c));
}

const runLink = (run, more = {}, text = `run ${run}`) => hasReport(run) ? link({run, ...more}, text) : text;

function hostLink(template, from, to, text) {
  const href = template.replace('{from}', escaped(from)).replace('{to}', escaped(to));
  return template ? html('a', {href, class: 'host', rel: 'noreferrer'}, text) : null;
}

function commitLink(part) {
  if (!part.commit) return null;
  const text = shortCommit(part.commit) + (part.dirty ? '+' : '');
  return site.report === null ? link({commit: part.commit.slice(0, 12)}, text) : hostLink(site.commit_link, '', part.commit, text) ?? text;
}

// Returns links to the commits after one part's, up to another's.
function rangeLinks(before, after) {
  if (!before?.commit || !after.commit) return commitLink(after);
  if (before.commit === after.commit) return [commitLink(after), after.dirty ? '' : ' (the same commit)'];
  return [commitLink(before), '..', commitLink(after), ' ', hostLink(site.range_link, before.commit, after.commit, 'diff')];
}
