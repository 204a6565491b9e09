// A column has a title and a cell(row), and may have a style, and a key(row) by which it sorts.

function table(columns, rows, first, headings = columns.map(column => column.title)) {
  const body = html('tbody');
  const draw = row => html('tr', {}, columns.map(column => html('td', {class: column.style ?? false, 'data-title': column.title}, column.cell(row))));
  return [html('div', {class: 'scroll'}, html('table', {}, html('thead', {}, html('tr', {},
    columns.map((column, i) => html('th', {class: column.style === 'number' && 'number'}, headings[i])))), body)),
  paged(body, rows, first, draw)];
}

// In a narrow window, each row of this table becomes a block.
const findingsIn = (...given) => html('div', {class: 'findings'}, table(...given));

// Shows a table that opbench has written for people.
const plainTable = (rows, first) => table(Object.keys(rows[0]).map(title =>
  ({title, style: rows.every(row => /^([-+]?\d|$)/.test(row[title] ?? '')) ? 'number' : 'name', cell: row => String(row[title] ?? '')})), rows, first);

// Every word of a filter must be found, and a star stands for any text.
function matcher(filter) {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean).map(word => word.split('*'));
  return text => words.every(pieces => {
    let from = 0;
    return pieces.every(piece => (from = text.indexOf(piece, from)) >= 0 && (from += piece.length) >= 0);
  });
}

// This table can be filtered, narrowed to a tag and sorted. `columns` is given the rows that pass.
// A view has only one, since it keeps its state in the address.
function browser({rows, columns, textOf, tagsOf = () => [], tags = [], hint, first = 25}) {
  const texts = rows.map(row => textOf(row).toLowerCase());
  const input = html('input', {id: 'filter', type: 'search', placeholder: hint, 'aria-label': 'Filter', value: asked('filter') ?? ''});
  const [chips, view] = [html('span'), html('div')];
  const change = (changes, focus) => {
    remember(changes);
    draw();
    document.getElementById(focus).focus();
  };
  const draw = () => {
    const matches = matcher(input.value);
    const found = rows.filter((_, i) => matches(texts[i]));
    const shown = found.filter(row => !asked('only') || tagsOf(row).includes(asked('only')));
    const own = columns(shown);
    const [title, sign] = [(asked('sort') ?? '').replace(/^-/, ''), asked('sort')?.startsWith('-') ? -1 : 1];
    const key = own.find(column => column.title === title)?.key;
    if (key) shown.sort((a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b))));
    const headings = own.map((column, i) => !column.key ? column.title : html('button',
      {id: `sort-${i}`, click: () => change({sort: (column.title === title && sign > 0 ? '-' : '') + column.title}, `sort-${i}`)},
      column.title, column.title !== title ? '' : sign > 0 ? ' ▾' : ' ▴'));
    fill(view, shown.length ? table(own, shown, first, headings) : faint('Nothing matches.'));
    const totals = groupBy(found.flatMap(tagsOf), tag => tag);
    fill(chips, tags.map((tag, i) => (totals.has(tag) || tag === asked('only')) && html('button', {
      id: `only-${i}`, class: tag.replace(/\W/g, ''), 'aria-pressed': String(asked('only') === tag),
      click: () => change({only: asked('only') === tag ? null : tag}, totals.has(tag) ? `only-${i}` : 'filter'),
    }, `${count(totals.get(tag)?.length ?? 0)} ${tag}`)));
  };
  input.addEventListener('input', () => change({filter: input.value || null}, 'filter'));
  draw();
  return [controls(input, chips), view];
}

const CASE_HINT = 'Filter by words or globs, like: relu float32 */auto';

// The column gives all its times in one unit, and each count in its own.
function valueColumn(title, rows, valueOf) {
  const unit = unitFor(least(rows.filter(row => row.c.unit === 'ns' && valueOf(row) > 0).map(valueOf)), 'ns');
  return {title, style: 'number', key: row => -valueOf(row),
    cell: row => valueOf(row) === null ? '' : row.c.unit === 'ns' ? unit.format(valueOf(row)) : quantity(valueOf(row), row.c.unit)};
}

const faintMargin = text => text.split(/(?= ±)/).map((part, i) => i ? tinted('faint', part) : part);

// Each cell is {text, tip, background, open}, or absent.
function heatMap(corner, rows, columns, cellOf) {
  const draw = cell => !cell ? html('td') : html('td', {style: `background: ${cell.background}`, title: cell.tip},
    cell.open ? html('a', {href: cell.open}, cell.text) : cell.text);
  return html('div', {class: 'scroll'}, html('table', {class: 'map'},
    html('tr', {}, html('th', {}, corner), columns.map(([, title]) => html('th', {}, title))),
    rows.map(([row, title]) => html('tr', {}, html('th', {}, title), columns.map(([column]) => draw(cellOf(row, column)))))));
}
