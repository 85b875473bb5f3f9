const THEME = `
:root {
  color-scheme: light dark;
  --page: #f7f7f5; --card: #fff; --ink: #1b1e23; --muted: #5d646e; --line: #e2e3e2; --faint: #c3c7cc;
  --good: #15754f; --bad: #bd3a2b; --open: #946200; --accent: #2b5fc7; --soft: #a9c0ee; --shade: #eff3fb;
  --correct: #5aa889; --wrong: #cf4535; --abstained: #e7b94f; --refused: #8d68c4; --truncated: #4b8fd6;
  --unparsed: #7d6a58; --unscored: #d5d8dc;
  --sans: system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
  --mono: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #121417; --card: #1a1d22; --ink: #e7e9ec; --muted: #9da5b0; --line: #2c3138; --faint: #4d555f;
    --good: #58c79a; --bad: #f4857a; --open: #e3b34f; --accent: #82aaf7; --soft: #46639e; --shade: #202733;
    --correct: #3c8f6f; --wrong: #ea6a5b; --abstained: #d9ae4e; --refused: #a687d8; --unparsed: #a8937e;
    --unscored: #3a4048;
  }
}
.good { --tone: var(--good); } .bad { --tone: var(--bad); } .open { --tone: var(--open); }
`;

const LAYOUT = `
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding-top: 4.5rem; -webkit-text-size-adjust: 100%; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.55 var(--sans); overflow-wrap: anywhere; }
h1, h2, h3, h4, p, ul, ol, dl, dd, figure { margin: 0; }
h2 { font-size: 1.3rem; letter-spacing: -.01em; }
h3, h4 { font-size: 1rem; }
code { font: .9em var(--mono); }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
header { position: sticky; top: 0; z-index: 2; background: var(--card); border-bottom: 1px solid var(--line); }
header > div, main, footer { max-width: 1120px; margin: 0 auto; padding: 0 24px; }
header > div { display: flex; flex-wrap: wrap; gap: 0 24px; justify-content: space-between; padding-block: 12px; }
header b { margin-right: .4em; }
nav { display: flex; flex-wrap: wrap; gap: 0 18px; align-items: baseline; }
nav a { color: var(--muted); text-decoration: none; }
nav a:hover { color: var(--ink); text-decoration: underline; }
main, section, .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; align-content: start; }
main { gap: 24px; padding-top: 36px; }
main > section { margin-top: 20px; }
footer { padding-block: 48px; color: var(--muted); font-size: .85rem; }
footer dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 16px; margin-top: 12px; }
.card { min-width: 0; padding: 20px 24px; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.card > * + * { margin-top: 12px; }
.heading { display: flex; flex-wrap: wrap; gap: 0 16px; justify-content: space-between; align-items: baseline; }
.aside { color: var(--muted); font-size: .85rem; }
.grid { display: grid; gap: 16px; grid-template-columns: repeat(auto-fill, minmax(min(100%, 300px), 1fr)); }
.grid.halves { grid-template-columns: repeat(auto-fit, minmax(min(100%, 500px), 1fr)); }
.grid.runs { grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr)); }
.runs .stack { gap: 10px; } .runs .stack > h2 { font-size: 1rem; }
.runs > .card { display: grid; grid-row: span 3; grid-template: subgrid / minmax(0, 1fr); gap: 0; }
.grid > .card { padding-inline: 18px; }
.grid .heading { display: block; }
summary { cursor: pointer; font-weight: 600; }
details[open] > summary { margin-bottom: 12px; }
.card .card, .card .grid > .card { padding: 12px 0 0; border: 0; }
`;

const VERDICT = `
h1 { font-size: 2.1rem; line-height: 1.15; letter-spacing: -.02em; }
.verdict { padding-left: 20px; border-left: 4px solid var(--tone, var(--faint)); }
.verdict h1, .verdict h3 { color: var(--tone); }
.verdict > p { max-width: 58em; margin-top: 8px; font-size: 1.15rem; line-height: 1.45; }
.card .verdict { padding-left: 14px; } .card .verdict > p { font-size: 1em; }
.grounds { display: grid; grid-template-columns: 3fr 2fr; gap: 16px 48px; padding-left: 24px; }
.grounds h2, .notes h2 { margin-bottom: 4px; font-size: .75rem; letter-spacing: .07em; text-transform: uppercase; }
.runs .grounds { grid-template-columns: minmax(0, 1fr); align-content: start; padding: 12px 0 0; font-size: .9rem; }
.grounds h2 { color: var(--muted); }
.grounds ul, .notes ul { padding-left: 1.1em; }
.unbroken { white-space: nowrap; }
li::marker { color: var(--muted); }
.notes { padding: 14px 22px; border: 1px solid color-mix(in srgb, var(--open) 45%, var(--card)); border-radius: 10px;
  background: color-mix(in srgb, var(--abstained) 14%, var(--card)); }
`;

const CHARTS = `
svg { display: block; width: 100%; height: auto; font: 11px var(--mono); }
.thirds svg { max-width: 440px; }
.narrow { display: none; max-width: 440px; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; padding: 0; color: var(--muted); font-size: .85rem; list-style: none; }
.legend svg { display: inline; width: 14px; margin-right: 6px; vertical-align: -2px; }
.key { margin-top: 8px; padding: 0; columns: 235px; font: 12px/1.6 var(--mono); list-style: none; }
.key b { display: inline-block; width: 2ch; margin-right: 1ch; text-align: right; }
`;

const TABLES = `
.scroll { overflow: auto; }
/* The shade at the right edge says that there is more. The cover scrolls with the table, and hides it at the end. */
.scroll:has(table) { background: linear-gradient(to left, var(--card) 16px, transparent) right / 32px 100% no-repeat local,
  linear-gradient(to left, var(--faint), transparent) right / 12px 100% no-repeat scroll; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 7px 10px; text-align: left; white-space: nowrap; overflow-wrap: normal; }
thead th { color: var(--muted); font-size: .8rem; font-weight: 500; vertical-align: bottom; white-space: normal; }
tbody tr { border-top: 1px solid var(--line); }
tbody th { font: .85rem var(--mono); }
tr > :first-child { position: sticky; left: 0; padding-left: 0; background: var(--card); }
td small { color: var(--muted); font-size: .85em; }
.number { text-align: right; }
@media (min-width: 861px) { .plain .number + :not(.number) { padding-left: 28px; } }
td.prose { min-width: 16em; white-space: normal; }
.tag { padding: 1px 8px; border-radius: 99px; color: var(--tone, var(--muted)); font-size: .8rem; font-weight: 600;
  white-space: nowrap; background: color-mix(in srgb, var(--tone, var(--muted)) 10%, var(--card)); }
.heat .number { text-align: center; }
.heat td small { display: block; margin-top: -3px; color: inherit; opacity: .8; }
.heat td { padding-block: 4px; background: color-mix(in srgb, var(--wrong) var(--loss, 0%), transparent); }
.loss-1 { --loss: 6%; } .loss-2 { --loss: 13%; } .loss-3 { --loss: 22%; } .loss-4 { --loss: 33%; }
.pair { display: inline-block; margin: 2px 6px 2px 0; padding: 1px 8px; border: 1px solid var(--line); border-radius: 6px; }
.pair code { font-size: 1.05em; white-space: pre; }
`;

const EXCERPTS = `
#filters { display: flex; flex-wrap: wrap; gap: 8px 16px; align-items: end; }
#filters label { display: grid; max-width: 100%; color: var(--muted); font-size: .8rem; }
#filters output { margin-left: auto; }
select, button { min-width: 0; min-height: 38px; padding: 6px 10px; border: 1px solid var(--faint); border-radius: 8px;
  background: var(--card); color: var(--ink); font: 15px var(--sans); }
button { justify-self: center; padding-inline: 24px; cursor: pointer; }
#miss-list { padding: 0; list-style: none; }
#miss-list > li { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 10px 24px; align-items: center;
  margin-bottom: 10px; padding: 14px 24px; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
#miss-list > li > :only-child, #miss-list > .broken > * { grid-column: 1 / -1; }
#miss-list p + p { margin: 4px 0 6px; }
#miss-list dl { display: grid; grid-template-columns: 4.6rem minmax(0, 1fr); align-items: baseline; }
#miss-list dt { color: var(--muted); font-size: .85rem; }
#miss-list dd { overflow: hidden; font: 1rem/1.6 var(--mono); white-space: pre-wrap; unicode-bidi: isolate; }
#miss-list dd i { color: var(--muted); font-family: var(--sans); }
#miss-list img { display: block; max-width: 100%; border: 1px solid var(--line); border-radius: 4px; }
mark { border-bottom: 2px solid var(--tone); color: inherit; --tone: var(--good);
  background: color-mix(in srgb, var(--tone) 22%, var(--card)); }
dd:nth-of-type(2) mark { --tone: var(--bad); }
.sample { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 790px); gap: 12px 24px; }
.sample > * + * { margin: 0; }
.sample h3 { margin-bottom: 8px; font-family: var(--mono); font-size: .9rem; }
.sample dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 14px; margin-bottom: 8px; font-size: .9rem; }
.sample dt { color: var(--muted); }
.sample .scroll { max-height: 260px; border: 1px solid var(--line); border-radius: 4px; }
.sample img { display: block; image-rendering: pixelated; }
`;

const SMALL_SCREENS = `
@media (max-width: 860px) {
  header { position: static; }
  header > div, main, footer { padding-inline: 14px; }
  main { padding-top: 24px; }
  nav a { padding-block: 4px; }
  h1 { font-size: 1.55rem; }
  .verdict { padding-left: 14px; } .verdict > p { font-size: 1.05rem; }
  .card, .grid > .card, .notes, #miss-list > li { padding: 14px; }
  .grounds, .sample, #miss-list > li { grid-template-columns: minmax(0, 1fr); }
  .grounds { padding-left: 0; }
  #miss-list .broken img { max-width: none; height: auto; zoom: .5; }
  th, td { padding-inline: 7px; }
  thead th { white-space: nowrap; }
  tbody th { min-width: 8.5em; white-space: normal; }
  .wide { display: none; } .narrow { display: block; }
}
@media print { header { position: static; } nav, #more { display: none; } .card, li { break-inside: avoid; } }
`;

export const STYLE = [THEME, LAYOUT, VERDICT, CHARTS, TABLES, EXCERPTS, SMALL_SCREENS].join('');
