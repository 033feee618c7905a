function showReport(data) {
  const reveal = {};
  const sections = [
    ['findings', 'Findings', findingsSection],
    ['applications', 'Applications', applicationsSection],
    ['lifecycles', 'Lifecycles', lifecyclesSection],
    ['latency', 'Latency', latencySection],
    ['flow', 'Event flow', flowSection],
    ['dumps', data.dumps.some(hasQueues) ? 'Scheduler' : 'State dumps', dumpsSection],
    ['incidents', 'Stuck and slow', incidentsSection],
    ['sources', 'JVMs', sourcesSection],
  ];
  for (const [id, title, contentOf] of sections) {
    const content = contentOf(data, reveal);
    if (content.length > 0) {
      document.querySelector('nav').append(linkTo(id, title));
      document.querySelector('main').append(el('section', {id, tabindex: -1, 'aria-label': title}, el('h2', title), content));
    }
  }
  document.getElementById('period').textContent = `${counted(data.jvmCount, 'JVM')} · ${period(data.from, data.to)}`;
}

/** The page follows the system's theme until this button is used. */
function offerOtherTheme(button) {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const {style} = document.documentElement;
  const isDark = () => style.colorScheme ? style.colorScheme === 'dark' : system.matches;
  const label = () => button.textContent = isDark() ? 'Light' : 'Dark';
  system.addEventListener('change', label);
  button.addEventListener('click', () => {
    style.colorScheme = isDark() ? 'light' : 'dark';
    label();
  });
  label();
}

offerOtherTheme(document.getElementById('theme'));
showReport(JSON.parse(document.getElementById('data').textContent));
