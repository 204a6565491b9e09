// This view shows one operator across its shapes, dtypes, modes and alignments.

// Lets the user pick a value for each axis that the charts do not run over, and returns what is left.
function narrowed(all, free) {
  let cases = all;
  const choices = [];
  for (const key of [...site.axes.filter(axis => !free.includes(axis)), 'attributes']) {
    const groups = groupBy(cases, c => c[key] ?? '');
    const chosen = groups.has(asked(key)) ? asked(key) : key === 'mode' && groups.has('auto') ? 'auto' : [...groups.keys()][0];
    choices.push(choice(key, key, [...groups.keys()].map(value => [value, value || 'none']), chosen));
    cases = groups.get(chosen);
  }
  return {cases, choices};
}

const bySize = cases => [...cases].sort((a, b) => a.elements - b.elements);

function shapeMap(cases, line, latest) {
  const byChange = asked('colour') === 'change';
  const measured = cases.filter(c => latest(c));
  const perElement = c => latest(c).value / c.elements;
  const costs = measured.map(perElement).sort((a, b) => a - b);
  const middle = costs[costs.length >> 1];
  const cells = groupBy(measured, c => `${c.dtype} ${c.shape}`);
  return [faint(byChange ? 'The latest change against the baseline. Red is slower, and blue faster.'
    : `The latest cost of an element, in ${measured[0].unit}. Red is above the median of these cells, and blue below it.`),
  heatMap('dtype \\ shape', distinct(measured.map(c => c.dtype)).map(dtype => [dtype, dtype]), distinct(bySize(measured).map(c => c.shape)).map(shape => [shape, shape]), (dtype, shape) => {
    const [c] = cells.get(`${dtype} ${shape}`) ?? [];
    const point = c && latest(c);
    return point && {open: caseLink(c, line).href, tip: `${c.name}: ${quantity(point.value, c.unit)} in run ${point.at.run}`,
      text: !byChange ? perElement(c).toLocaleString('en-US', {minimumSignificantDigits: 3, maximumSignificantDigits: 3}) : point.change === null ? point.verdict : percent(ratioOf(point.change)),
      background: byChange ? heat(ratioOf(point.change), 1.25) : heat(perElement(c) / middle, 6)};
  })];
}

// Each square is one size in one run, so the crossover is where the colour turns.
function crossoverCard(first, history, line) {
  const shapes = [...groupBy(bySize(siblingsOf(first, 'shape', 'mode')), c => c.shape).values()].map(modes => indexBy(modes, 'mode'))
    .filter(modes => modes.has('never') && modes.has('always'));
  const squares = shapes.flatMap(modes => {
    const [always, auto] = ['always', 'auto'].map(mode => indexBy(history.get(modes.get(mode)) ?? [], 'part'));
    return history.get(modes.get('never')).filter(point => always.has(point.part)).map(point =>
      ({at: point.at, elements: modes.get('never').elements, speedup: point.value / always.get(point.part).value, threads: auto.get(point.part)?.threads}));
  });
  if (distinct(squares.map(square => square.elements)).length < 2) return null;
  const runs = groupBy(squares, square => square.at);
  const {places, axis} = runAxis(line.parts.filter(part => runs.has(part)), false);
  const switches = [...runs].flatMap(([part, sizes]) => {
    const from = sizes[sizes.map(square => square.threads > 1).lastIndexOf(false) + 1];
    return from ? {x: places.get(part), y: from.elements, tip: [describePart(part), `auto is parallel from ${count(from.elements)}`]} : [];
  }).sort((a, b) => a.x - b.x);
  // Many squares would cover each other.
  const shape = runs.size > 30 ? {pointStyle: 'line', pointRotation: 90, pointBorderWidth: Math.ceil(250 / runs.size)} : {pointStyle: 'rect', pointBorderWidth: 0};
  const side = (name, own, isWanted) => ({name, colour: own, showLine: false, dots: 7, ...shape,
    points: squares.filter(isWanted).map(({at, elements, speedup}) => ({x: places.get(at), y: elements, open: openRun(at),
      colour: colour(own) + Math.round(30 + 170 * Math.min(Math.abs(Math.log2(speedup)), 1)).toString(16),
      tip: [describePart(at), `at ${count(elements)}, threads take ${percent(1 / speedup)}`]}))});
  return () => card(first.dtype, chart({label: `OpenMP crossover in ${first.dtype} over time`, x: axis, y: sizeAxis(squares.map(square => square.elements)), height: 280,
    series: [{name: 'auto goes parallel', colour: 'ink', stepped: 'middle', dots: switches.length > 40 ? 0 : 2, points: switches},
      side('serial is faster', 'blue', square => square.speedup <= 1), side('parallel is faster', 'orange', square => square.speedup > 1)]}));
}

function alignmentCard(first, history) {
  const rows = [...groupBy(bySize(siblingsOf(first, 'shape', 'alignment')), c => c.shape).values()].flatMap(same => {
    const alignments = indexBy(same, 'alignment');
    const aligned = history.get(alignments.get('aligned'))?.at(-1);
    const penalty = name => {
      const other = history.get(alignments.get(name))?.find(point => point.part === aligned.part);
      return other ? other.value / aligned.value - 1 : null;
    };
    return aligned ? {elements: same[0].elements, shifted: penalty('shifted'), mixed: penalty('mixed')} : [];
  });
  return rows.some(row => row.shifted !== null || row.mixed !== null) && (() => card(first.dtype, alignmentChart(first.dtype, rows)));
}

async function operatorPage(family) {
  const all = askedCases(c => c.family === family, `operator “${family}”`);
  const hasAxes = all[0].op !== null;
  const {cases, choices} = hasAxes ? narrowed(all, ['dtype', 'shape']) : {cases: all, choices: []};
  const line = await askedLine(cases);
  if (!line) return heading(family, controls(choices), faint(NO_HISTORY));
  const related = hasAxes ? siblingsOf(cases[0], 'dtype', 'shape', 'mode', 'alignment') : cases;
  const history = new Map(await Promise.all(related.map(async c => [c, await pointsOf(c, line)])));
  const latest = c => history.get(c).at(-1);
  const byDtype = (title, note, cardOf) => {
    const draws = hasAxes ? [...groupBy(cases, c => c.dtype).values()].map(([first]) => cardOf(first, history, line)).filter(Boolean) : [];
    return draws.length > 0 && section(title, faint(note), cards(draws, 3, draw => draw()));
  };
  const rows = cases.filter(latest).map(c => ({c, ...latest(c)}));
  return [heading(site.hasSubjects ? `${all[0].subject}: ${family}` : family, faint(`${countOf(all.length, 'case')} · ${line.machine}`), controls(lineChoice(line), choices)),
    hasAxes && section('By shape and dtype', controls(choice('Colour by', 'colour', [['cost', 'cost'], ['change', 'change']], asked('colour'))), shapeMap(cases, line, latest)),
    byDtype('OpenMP crossover over time', 'Each mark is one size in one run. The stronger its colour, the more that mode wins by.', crossoverCard),
    byDtype('GPU: misaligned against aligned', 'These are from the latest run that has the aligned case.', alignmentCard),
    section('Latest results', browser({rows, textOf: row => row.c.name, hint: CASE_HINT, first: 15, columns: shown => [
      {title: 'Case', style: 'name', key: row => row.c.name, cell: row => caseLink(row.c, line)},
      {title: 'Verdict', key: row => VERDICTS.indexOf(row.verdict), cell: row => tinted(row.verdict, row.verdict)},
      valueColumn('Latest', shown, row => row.value),
      {title: 'Change', style: 'number', key: row => -row.change, cell: row => faintMargin(sizeOf(row))},
      {title: 'Run', style: 'number', cell: row => runLink(row.at.run, {}, String(row.at.run))}]}))];
}
