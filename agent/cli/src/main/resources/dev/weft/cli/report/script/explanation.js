const TONES = {wait: 3, work: 6};
const tonesByPhase = new Map();

/** A phase keeps one colour all over the page: a warm one for waiting, and a cool one for work. */
function toneOf({phase, waiting, gap, failed}) {
  if (gap || failed) return gap ? 'gap' : 'failed';
  if (!tonesByPhase.has(phase)) {
    const kind = waiting ? 'wait' : 'work';
    const taken = [...tonesByPhase.values()].filter(tone => tone.startsWith(kind)).length;
    tonesByPhase.set(phase, `${kind}-${taken % TONES[kind]}`);
  }
  return tonesByPhase.get(phase);
}

const toneOfShare = share => toneOf({...share, phase: share.name});

/** A table of applications or other lifecycles, sorted by its last column, above the one that is chosen. */
function explanationBrowser({label, items, columns, words, reveal}) {
  // The largest phases choose first, so that they get the clearest colours.
  items.flatMap(item => item.phases).sort((a, b) => b.seconds - a.seconds).forEach(toneOfShare);
  const longest = largest(items, item => item.seconds);
  const detail = el('div.card.explained');
  const table = dataTable({
    label,
    sortBy: columns.at(-1).name,
    onSelect: item => fill(detail, explanation(item), waterfall(item)),
    columns: [...columns, {name: 'Phases', fixed: true, show: item => phaseBar(item, longest)}],
  });
  const search = searchBox(`Filter ${label.toLowerCase()}`, () => table.show(items.filter(item => search.matches(words(item).join(' ')))));
  table.show(items).select(items[0]);
  reveal[label.toLowerCase()] = id => table.select(items.find(item => item.id === id) ?? items[0]);
  return [el('div.card.explained-list', items.length > 6 && el('div.toolbar', search), table), detail];
}

function phaseBar(item, fullSeconds) {
  return item.seconds != null && el('div.phase-bar', {style: {width: cssPercent(item.seconds / fullSeconds)}},
    item.phases.map(phase => el('span',
      {'data-tone': toneOfShare(phase), title: `${phase.name}: ${duration(phase.seconds)}`, style: {width: `${phase.percent}%`}})));
}

function explanation(item) {
  const title = item.verdict.startsWith(item.id) ? item.id : item.name;
  const reason = ({text, after, seconds}) =>
    el('p.reason', el('b', shorten(text, 400)), ' ', el('span', `${duration(seconds)}, from +${duration(after)}`));
  const shares = phases => [
    phaseBar({phases, seconds: 1}, 1),
    el('div.phases', phases.map(phase => [
      el('span', el('span.swatch', {'data-tone': toneOfShare(phase)}), phase.name),
      el('span.number', duration(phase.seconds)),
      el('span.number.muted', `${phase.percent.toFixed(1)}%`),
      phase.reasons.map(reason),
    ])),
  ];
  return el('div.explanation.padded',
    el('h3', title),
    el('p.verdict', {role: 'status'}, item.verdict.slice(title.length).replace(/^:? (.)/, (_, c) => c.toUpperCase())),
    item.waits.filter(wait => wait.headline).map(advice),
    item.findings.map(finding => el('p.also', `Also, ${finding}`)),
    item.whole.length > 0 && [el('h4', 'Its whole life, along the critical path'), shares(item.whole), el('h4', 'Its start-up')],
    item.seconds != null && shares(item.phases),
    item.waits.filter(wait => !wait.headline).map(wait =>
      el('details.wait', el('summary', `From +${duration(Math.max(0, wait.start))} it waited ${duration(wait.seconds)} ${wait.text}`), advice(wait))),
    item.diagnostics.length > 0 && el('details', el('summary', 'Diagnostics'), el('pre.diagnostics', item.diagnostics.join('\n'))),
    item.notes.map(note => el('p.caveat', note)));
}

function advice(wait) {
  return wait.advice.length > 0 && el('div.advice', wait.advice.map(([label, text]) => [label && el('h4', label), el('p', text)]));
}
