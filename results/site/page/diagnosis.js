// A frame is as wide as its time in the candidate. It is red by the share of that time which is new.
function flameGraph(frames) {
  const height = 20;
  const draw = frame => {
    const gain = (frame.now_ns - frame.before_ns) / Math.max(frame.now_ns, frame.before_ns);
    const text = `${frame.text}: ${frame.before_ns ? time(frame.before_ns) : 'new'} → ${time(frame.now_ns)}`;
    return html('div', {title: text, style: `left: ${100 * frame.start}%; width: ${100 * frame.width}%; ` +
      `bottom: ${height * frame.depth}px; background: ${heat(Math.exp(gain + Math.sign(gain || -1) * 0.1), Math.E)}`}, text);
  };
  return [html('div', {class: 'flame', style: `height: ${height * (most(frames.map(frame => frame.depth)) + 1)}px`}, frames.map(draw)),
    faint('The candidate’s time by function, with callers below. Red takes longer than in the baseline, and blue less long.')];
}

function diagnosisCard(title, rows) {
  const sections = groupBy(rows, row => row.section);
  const texts = name => (sections.get(name) ?? []).map(row => row.text);
  const folded = (summary, blocks) => blocks.length > 0 && html('details', {}, html('summary', {}, summary), blocks.map(text => html('pre', {}, text)));
  return html('div', {class: 'diagnosis'}, html('h3', {}, title),
    html('ul', {}, texts('cause').map(text => html('li', {}, text))),
    texts('caveat').map(text => faint(text)),
    sections.has('frame') && flameGraph(sections.get('frame')),
    sections.has('same_cause') && folded(`The same signs show in ${countOf(texts('same_cause').length, 'other case')}`, [texts('same_cause').join('\n')]),
    folded('Counts, profile and hot loop', texts('evidence')));
}
