/** `reveal` has a function for each section that a finding can point into. */
function findingsSection(data, reveal) {
  const slowestSeries = title => finding => findingCard(title, finding.all.p99, 'p99',
    linkTo('latency', breakable(seriesName(finding)), () => reveal.series(finding)),
    `${counted(finding.all.count, 'call')} in ${finding.service}`
      + (finding.all.count > 1 ? `: median ${duration(finding.all.p50)}, longest ${duration(finding.all.max)}.` : '.'));
  const explained = (section, id) => linkTo(section, id, () => reveal[section](id));
  const cards = {
    start: finding => findingCard('Slowest application start', finding.seconds, '', explained('applications', finding.id), finding.cause),
    lifecycle: finding => findingCard('Longest lifecycle', finding.seconds, '', explained('lifecycles', finding.id), finding.cause),
    store: slowestSeries('Slowest store operation'),
    call: slowestSeries(data.findings.some(each => each.kind === 'store') ? 'Slowest other call' : 'Slowest call'),
    dispatcher: finding => dispatcherFinding(finding, reveal),
  };
  const shown = data.findings.filter(finding => cards[finding.kind]).map(finding => cards[finding.kind](finding));
  const [waiting, stuck, dropped] = ['waiting', 'stuck', 'dropped'].map(kind => data.findings.find(finding => finding.kind === kind));
  const partial = [...data.problems, ...data.leftOut];
  const clear = [!stuck && 'Nothing was reported stuck.', !dropped && 'Weft reported no dropped data.'].filter(Boolean);
  return [
    waiting && alertCard('waiting', 'Waiting', el('p', explained('applications', waiting.id), waiting.verdict.slice(waiting.id.length),
      waiting.more > 0 && el('span.muted', ` At least ${counted(waiting.more, 'other application')} waited as the files end.`))),
    shown.length > 0 && el('div.findings', shown),
    stuck && alertCard('stuck', 'Stuck', el('p', `${stuck.text} `, el('span.muted', `${stuck.jvm}. `),
      linkTo('incidents', stuck.count === 1 ? 'See the report' : `See ${counted(stuck.count, 'report')}`))),
    dropped && alertCard('dropped', 'Dropped', dropped.losses.map(loss => el('p', loss)),
      dropped.more > 0 && el('p.muted', `And ${count(dropped.more)} smaller losses.`)),
    partial.length > 0 && alertCard('partial', 'Left out', partial.map(sentence => el('p', sentence))),
    clear.length > 0 && el('p.all-clear', clear.join(' ')),
  ].filter(Boolean);
}

function dispatcherFinding({dispatcher, eventClass, share}, reveal) {
  const hangs = dispatcher.oldest > dispatcher.wait.p99;
  const sender = dispatcher.heaviest_sender + (dispatcher.heaviest_sender_estimated ? ' (estimated)' : '');
  return findingCard('Most clogged dispatcher',
    hangs ? dispatcher.oldest : dispatcher.wait.p99, hangs ? 'oldest event' : 'p99 wait',
    linkTo('flow', dispatcher.name, () => reveal.eventClass(eventClass)),
    `${dispatcher.heaviest_event_type} from ${sender} `
      + (hangs ? 'held it longest.' : `took ${Math.round(share * 100)}% of its handling time.`)
      + (dispatcher.backlog > 0 ? ` ${counted(dispatcher.backlog, 'event')} still queued.` : ''));
}

function findingCard(title, seconds, unit, link, why) {
  return el('article.card.finding', el('h3', title),
    el('p.figure', duration(seconds), unit && el('small', ` ${unit}`)), link, el('p.why', why));
}

function alertCard(kind, title, ...content) {
  return el(`article.card.alert.${kind}`, el('h3', title), el('div', content));
}

function linkTo(section, text, onclick = () => {}) {
  return el('a', {href: `#${section}`, onclick}, text);
}
