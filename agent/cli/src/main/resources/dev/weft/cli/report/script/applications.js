const OUTCOMES = {waiting: 'not started', failed: 'failed to start', killed: 'killed before start', node_only: 'node only'};

function applicationsSection({applications, waited, delays}, reveal) {
  return [
    applications.length > 0 && applicationBrowser(applications, reveal),
    waited.length > 0 && waitedTable(waited),
    delays.length > 0 && delayTable(delays),
  ].flat().filter(Boolean);
}

function applicationBrowser(applications, reveal) {
  const trouble = app => OUTCOMES[app.outcome]
    ?? (app.run.final_status === 'FAILED' ? 'failed' : app.waits.some(wait => wait.ongoing) ? 'waiting' : null);
  return explanationBrowser({
    label: 'Applications',
    items: applications,
    reveal,
    words: app => [app.id, app.name, app.queue, app.user, app.state, trouble(app)],
    columns: [
      {name: 'Application', value: app => app.id},
      {name: 'Name', value: app => app.name && shorten(app.name, 60)},
      {name: 'Queue', value: app => app.queue},
      {name: 'User', value: app => app.user},
      {name: 'Submitted', value: app => app.from_submission ? dateTime(app.from) : null,
        show: app => app.from_submission ? clock(app.from) : '–'},
      {name: 'State', value: app => app.state, show: app => [app.state, trouble(app) && el('span.bad', ` ${trouble(app)}`)]},
      {name: 'Start-up', numeric: true, value: app => app.seconds, show: startUpTime},
    ],
  });
}

function startUpTime(app) {
  const onlyABound = app.seconds != null && (!app.from_submission || app.outcome === 'waiting');
  return (onlyABound ? '≥ ' : '') + duration(app.seconds);
}

function waitedTable(waited) {
  const longest = largest(waited, row => row.seconds);
  const table = dataTable({
    label: 'Time waited',
    sortBy: 'Waited',
    columns: [
      {name: 'Cause', value: row => row.cause},
      {name: 'Queue', value: row => row.queue},
      {name: 'For', value: row => row.for},
      durationColumn('Waited', row => row.seconds),
      {name: 'Compared', fixed: true, show: row =>
        el('div.phase-bar', {style: {width: cssPercent(row.seconds / longest)}}, el('span', {'data-tone': 'wait-0', style: {width: '100%'}}))},
    ],
  });
  return el('div.card.waited',
    el('div.toolbar', el('h3', 'Time waited by cause and queue'),
      el('span.muted.small', 'Of all applications together. The queue is the one whose limit bound.')),
    table.show(waited));
}

function delayTable(delays) {
  const depth = row => row.queue.split('.').length - (row.user == null ? 1 : 0);
  const place = row => el('span', {style: {'margin-left': `${16 * depth(row)}px`}},
    row.user == null ? el('b', row.queue) : [el('span.muted', 'user '), row.user]);
  const figures = [['allocation', 'Allocation'], ['launch', 'Launch'], ['register', 'Register']].flatMap(([delay, name]) =>
    ['p50', 'p99'].map(figure => durationColumn(`${name} ${figure}`, row => row[delay]?.[figure])));
  const columns = [{name: 'Queue and user', show: place}, countColumn('AMs', row => row.allocation?.count), ...figures];
  const table = dataTable({label: 'Start-up delays', columns: columns.map(column => ({...column, fixed: true}))});
  return el('div.card',
    el('div.toolbar', el('h3', 'Start-up delays by queue and user'),
      el('span.muted.small', 'A queue includes all that is beneath it.')),
    table.show(delays));
}
