// Filters and pages the misses. Without scripts, they are all shown and the controls are not.
const filters = document.getElementById('filters');
if (filters) {
  const STEP = 20;
  const misses = [...document.querySelectorAll('#miss-list > li')];
  const choices = [...filters.querySelectorAll('select')];
  const more = document.getElementById('more');
  let most = STEP;
  const show = () => {
    const chosen = choices.filter(({ value }) => value !== '');
    const matches = misses.filter((miss) => chosen.every(({ name, value }) => miss.dataset[name] === value));
    const shown = new Set(matches.slice(0, most));
    for (const miss of misses) miss.hidden = !shown.has(miss);
    more.hidden = shown.size === matches.length;
    filters.querySelector('output').textContent =
      matches.length === 0
        ? 'No miss matches.'
        : `Showing ${shown.size.toLocaleString('en-US')} of ${matches.length.toLocaleString('en-US')}`;
    return matches;
  };
  filters.addEventListener('change', () => {
    most = STEP;
    show();
  });
  more.addEventListener('click', () => {
    const firstNew = most;
    most *= 3;
    const miss = show()[firstNew];
    miss.tabIndex = -1;
    miss.focus();
  });
  filters.hidden = false;
  // A browser restores the choices of a reloaded page only after this script has run.
  addEventListener('pageshow', show);
  show();
}
