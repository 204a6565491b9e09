// A frame is as wide as its time in the candidate. It is red by the share of that time which is new.
function flameGraph(frames) {
  const height = 20;
  const depth = Math.max(...frames.map(f => f.depth)) + 1;
  const draw = f => {
    const gain = (f.now - f.before) / Math.max(f.now, f.before);
    const tint = gain > 0 ? `rgb(220 60 40 / ${0.08 + 0.6 * gain})` : `rgb(0 114 178 / ${0.08 - 0.6 * gain})`;
    const times = `${f.before ? time(f.before) : 'none'} → ${time(f.now)}`;
    return html('div', {title: `${f.name}: ${times}`,
      style: `left: ${100 * f.start}%; width: ${100 * f.width}%; bottom: ${height * f.depth}px; background: ${tint}`}, `${f.name}: ${times}`);
  };
  return html('div', {},
    html('div', {class: 'flame', style: `height: ${height * depth}px`}, frames.map(draw)),
    html('p', {class: 'faint'}, 'The candidate’s time by function, with callers below. Red takes longer than in the baseline, and blue less long.'));
}

function explanationCard(name, rows, frames) {
  const texts = part => rows.filter(row => row.part === part && row.text).map(row => row.text);
  return html('div', {class: 'explanation'}, html('h3', {}, name),
    html('ul', {}, texts('diagnosis').map(text => html('li', {}, text))),
    texts('caveat').map(text => html('p', {class: 'faint'}, text)),
    frames.length ? flameGraph(frames) : null,
    texts('company').map(text => html('details', {}, html('summary', {}, `The same signs show in ${text}`), html('pre', {}, texts('case').join('\n')))),
    html('details', {}, html('summary', {}, 'Counts, profile and hot loop'), texts('evidence').map(text => html('pre', {}, text))));
}
