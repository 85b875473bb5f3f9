// Writes docs/glossary.md from the terms that the reports explain, so that both use the same words.
import { writeFileSync } from 'node:fs';
import { TERMS } from '../src/wording/terms.js';

const rows = Object.entries(TERMS)
  .sort(([a], [b]) => a.localeCompare(b, 'en'))
  .map(([term, [meaning]]) => `| ${term} | ${meaning} |`);
const page = [
  '# Glossary',
  '',
  'The code, the reports and this manual use these words. A report explains those that it uses at its end.',
  '',
  '| Word | Meaning |',
  '| --- | --- |',
  ...rows,
];
writeFileSync(new URL('../docs/glossary.md', import.meta.url), `${page.join('\n')}\n`);
