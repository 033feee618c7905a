/** The tree of an explanation. Where its phases cover only the start, that is shown first. */
function waterfall(item) {
  const {rows, jvms, left_out: leftOut} = item.tree;
  const life = Math.max(item.run.seconds, largest(rows, row => row.end));
  const work = rows.filter(row => !row.states && row.depth > 0).length;
  const goesOn = item.outcome === 'started';
  const laterMatters = item.run.final_status === 'FAILED' || item.waits.some(wait => wait.headline && wait.for !== 'am');
  const range = choices('Time range', ['Start-up', 'Whole life'], goesOn && !laterMatters ? 'Start-up' : 'Whole life', draw);
  const withWork = el('input', {type: 'checkbox', onchange: draw});
  const lanes = el('div.waterfall.scroll', {role: 'list'});
  const hint = (goesOn ? 'The AM registered at the dashed line. ' : '')
    + 'The critical path is underlined. Point at a row, or move to it with the arrow keys, for its times.';
  const readout = el('p.footnote', {role: 'status'}, hint);
  draw();
  return el('div.trace',
    el('div.toolbar', el('h3', 'Waterfall'), goesOn && range,
      work > 0 && el('label.last', withWork, `Calls and events (${count(work)})`)),
    lanes, readout,
    leftOut > 0 && el('p.footnote',
      `It has the critical path, the failed and the longest; ${count(leftOut)} other spans and lifecycles are left out.`));

  function draw() {
    const end = Math.max(1e-3, range.chosen === 'Start-up' ? Math.min(item.seconds * 1.08, life) : life);
    const ticks = durationTicks(end, 7);
    const shown = rows.filter(row => (row.states || row.depth === 0 || withWork.checked) && row.start <= end);
    lanes.style.setProperty('--tick', cssPercent(ticks[1].value / end));
    fill(lanes,
      el('div.lane.axis', {'aria-hidden': 'true'}, el('span'), el('span'), el('div.track',
        ticks.filter(tick => tick.value < end * 0.94).map(tick => el('span', {style: {left: cssPercent(tick.value / end)}}, tick.label)))),
      shown.map(row => lane(row, end)),
      item.waits.some(wait => wait.start <= end) && waitLane(end));
    rove(lanes, '[role=listitem]');
  }

  function lane(row, end) {
    const jvm = jvms[row.jvm];
    const peers = jvms.filter(other => other.service === jvm?.service);
    const words = `${row.name}${jvm ? ` in ${jvm.name}` : ''}: ` + (row.states
      ? row.states.map(describeState).join(', ') + (row.states.at(-1).open || !row.last_state ? '' : `, then ${row.last_state}`)
      : `${duration(row.end - row.start)}, from ${duration(row.start)}`) + (row.error ? `; failed (${row.error}).` : '.');
    return el(row.states ? 'div.lane' : 'div.lane.work', telling(words),
      el(row.error ? 'span.bad' : 'span', {style: {'padding-left': `${10 * Math.min(row.depth, 10)}px`}}, row.label ?? workName(row)),
      el('span.muted', {title: jvm?.name}, peers.length > 1 ? `${jvm.service} ${peers.indexOf(jvm) + 1}` : jvm?.service),
      el('div.track', row.states ? row.states.map(state => stateBar(state, describeState(state), end)) : callBar(row, end),
        row.critical?.map(([from, to]) => from < end && el('span.critical', {style: between(from, to, end)})),
        goesOn && el('span.registered', {style: {left: cssPercent(item.seconds / end)}})));
  }

  function waitLane(end) {
    const name = wait => `${wait.cause} ${wait.ongoing ? '≥ ' : ''}${duration(wait.seconds)}`;
    return el('div.lane.waits', telling(item.waits.map(wait => `Waited ${duration(wait.seconds)} ${wait.text}`).join(' ')),
      el('span', 'why it waited'), el('span'),
      el('div.track', item.waits.map(wait => stateBar(
        {tone: 'wait-0', start: wait.start, end: wait.start + wait.seconds, open: wait.ongoing}, name(wait), end))));
  }

  function telling(words) {
    const tell = () => readout.textContent = words;
    return {role: 'listitem', 'aria-label': words, onfocus: tell, onmouseenter: tell};
  }
}

/** Where there is no room for both, the method says more than its class. */
function workName({name}) {
  return name.length > 26 ? name.split(/[./]/).at(-1) : name;
}

function describeState({state, start, end, open}) {
  return `${state} ${open ? '≥ ' : ''}${duration(end - start)}`;
}

function between(start, end, rangeEnd) {
  const [from, to] = [start, end].map(time => Math.max(0, Math.min(1, time / rangeEnd)));
  return {left: cssPercent(from), width: cssPercent(to - from)};
}

function stateBar(state, words, rangeEnd) {
  return state.start < rangeEnd && el(state.open || state.end > rangeEnd ? 'span.state.open' : 'span.state',
    {'data-tone': state.tone ?? toneOf(state), title: words, style: between(state.start, state.end, rangeEnd)}, el('span', words));
}

function callBar(row, rangeEnd) {
  const beside = row.end / rangeEnd < 0.85
    ? {left: cssPercent(Math.max(0, row.end / rangeEnd))}
    : {right: cssPercent(1 - row.start / rangeEnd)};
  return [
    el(row.error ? 'span.call.failed' : 'span.call', {style: between(row.start, row.end, rangeEnd)}),
    el('span.call-time', {style: beside}, duration(row.end - row.start)),
  ];
}
