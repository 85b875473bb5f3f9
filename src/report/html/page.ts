import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { termsIn } from '../../wording/terms.js';
import { type Content, Markup, markup } from './markup.js';

/** A part of the page with its own entry in the navigation. One without content is left out. */
export interface Section {
  id: string;
  title: string;
  content: readonly Markup[];
}

interface HtmlPage {
  title: string;
  /** What was run and who read it. It stays in view while the page scrolls. */
  subject: Content;
  opening: Content;
  sections: readonly Section[];
  footer: Content;
}

function readAsset(name: string): string {
  return readFileSync(new URL(`../../../assets/report/${name}`, import.meta.url), 'utf8');
}

function allowed(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}

/** Explains every term that the page uses. */
function termsSection(content: Content): Section {
  const terms = termsIn(markup`${content}`.source.replace(/<[^>]*>/g, ' '));
  const entries = terms.map(([term, meaning]) => markup`<dt>${term}</dt><dd>${meaning}</dd>`);
  return { id: 'terms', title: 'Terms', content: [markup`<div class="card"><dl class="terms">${entries}</dl></div>`] };
}

export function htmlPage({ title, subject, opening, sections, footer }: HtmlPage): string {
  const [style, script] = [readAsset('style.css'), readAsset('filter.js')];
  const policy = `default-src 'none'; img-src data:; style-src ${allowed(style)}; script-src ${allowed(script)}; base-uri 'none'; form-action 'none'`;
  const filled = sections.filter(({ content }) => content.length > 0);
  const shown = [...filled, termsSection([opening, filled.map(({ content }) => content)])];
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${new Markup(style)}</style>
</head>
<body>
<header><div><p><b>pxrecall</b> ${subject}</p>
<nav aria-label="Sections">${shown.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`)}</nav></div></header>
<main>
${opening}
${shown.map(({ id, title, content }) => markup`<section id="${id}"><h2>${title}</h2>${content}</section>\n`)}
</main>
<footer>${footer}</footer>
<script>${new Markup(script)}</script>
</body>
</html>
`.source;
}
