// This picks the view that the address names, and draws it.

const VIEWS = new Map(Object.entries(
  {run: runPage, runs: runsPage, commit: commitPage, compare: comparePage, case: casePage, cases: casesPage, operator: operatorPage}));
const REPORT_VIEWS = ['case', 'cases', 'operator'];

let drawnView = null;
let drawings = 0;

async function drawView() {
  const [[key, value] = []] = address();
  const isReport = site.report !== null;
  const isKnown = isReport ? REPORT_VIEWS.includes(key) : VIEWS.has(key);
  const main = document.querySelector('main');
  const drawing = ++drawings;
  main.setAttribute('aria-busy', true);
  let content;
  try {
    await readCases();
    content = await (isKnown ? VIEWS.get(key)(value) : isReport ? runPage(site.report) : frontPage());
  } catch (error) {
    content = heading('This page cannot be shown', html('p', {role: 'alert'}, error.message));
  }
  if (drawing !== drawings) return;

  // A choice within a view keeps the focus and the place on the page.
  const view = isKnown ? `${key}=${value}` : '';
  const [focused, scrolled] = view === drawnView ? [document.activeElement.id, scrollY] : ['', 0];
  Object.values(Chart.instances).forEach(old => old.destroy());
  fill(main, content).removeAttribute('aria-busy');
  if (drawnView !== null) (document.getElementById(focused) ?? main).focus({preventScroll: true});
  scrollTo(0, scrolled);
  drawnView = view;
  document.title = `${main.querySelector('h1').textContent} · opbench`;
  const pages = isReport ? [['', 'Report']] : [['', 'Overview'], ['runs', 'Runs'], ['cases', 'Cases'], ['compare', 'Compare']];
  fill(document.querySelector('nav'), html('b', {}, 'opbench'), pages.map(([name, title]) =>
    html('a', {href: `#${name}`, 'aria-current': name === (isKnown ? key : '') && 'page'}, title)));
}

// A slash goes to the filter, and the arrow keys move between the rows of a table.
function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = event.target.closest('tbody tr');
  const first = () => event.target.closest('section').querySelector('tbody tr');
  let next = null;
  if (event.key === '/' && !event.target.matches('input, select')) next = document.getElementById('filter');
  if (event.key === 'ArrowDown') next = (event.target.id === 'filter' ? first() : row?.nextElementSibling)?.querySelector('a');
  if (event.key === 'ArrowUp') next = row?.previousElementSibling?.querySelector('a');
  if (!next || (row && event.target.matches('input') && event.key !== '/')) return;
  event.preventDefault();
  next.focus();
}

function start() {
  readIndex();
  addEventListener('hashchange', drawView);
  document.body.addEventListener('keydown', handleKey);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawView);
  drawView();
}
