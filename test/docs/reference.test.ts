import { existsSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Command } from 'commander';
import { expect, it } from 'vitest';
import { addCalibrateCommand } from '../../src/cli/calibrate-command.js';
import { addCostCommand } from '../../src/cli/cost-command.js';
import { addRunCommands } from '../../src/cli/run-commands.js';
import { addToolCommands } from '../../src/cli/tool-commands.js';
import { readProtocolFile } from '../../src/config/options/read.js';
import { protocolSchema } from '../../src/core/options.js';
import { loadSelectTask } from '../../src/tasks/from-file/select.js';
import { ROOT, scratch } from '../support/cli.js';
import { blocksOf, PAGES, proseOf, textOf } from './pages.js';

/** As GitHub names them. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function resolves(page, link) {
  const [file, anchor] = link.split('#');
  const target = file === '' ? page : posix.join(posix.dirname(page), file);
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

it.each(PAGES)('the links of %s lead to files and headings that exist', (page) => {
  const links = [...proseOf(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);
  expect(links.filter((link) => !resolves(page, link))).toEqual([]);
});

it.each(PAGES.filter((page) => blocksOf(page, 'yaml').length > 0))('the protocols in %s are valid', (page) => {
  const path = join(scratch(), 'block.yaml');
  for (const block of blocksOf(page, 'yaml')) {
    writeFileSync(path, block);
    const load = /^catalogue:/m.test(block) ? loadSelectTask : readProtocolFile;
    expect(() => load(path), block).not.toThrow();
  }
});

it('every protocol key has a row in docs/commands.md', () => {
  const keys = Object.keys(protocolSchema.shape).filter((key) => key !== '$schema');
  const firstCells = textOf('docs/commands.md')
    .match(/^\|[^|]*/gm)
    .join();
  expect(keys.filter((key) => !firstCells.includes(`\`${key}\``))).toEqual([]);
});

function allCommands() {
  const root = new Command();
  for (const add of [addRunCommands, addCostCommand, addCalibrateCommand, addToolCommands]) add(root, []);
  return root.commands;
}

it('every command and flag is in a table of docs/commands.md', () => {
  const rows = textOf('docs/commands.md').match(/^\|.*/gm).join('\n');
  const words = allCommands().flatMap((command) => [command.name(), ...command.options.map(({ long }) => long)]);
  expect(words.filter((word) => word !== '--json' && !new RegExp(`\`${word}[ \`]`).test(rows))).toEqual([]);
});

it.each(['resume', 'recheck'])("the help of %s gives the run's settings as defaults, as the manual does", (name) => {
  const { options } = allCommands().find((command) => command.name() === name);
  const defaults = options.flatMap(({ description }) => /By default (.*)/.exec(description)?.[1] ?? []);
  expect(new Set(defaults)).toEqual(new Set(["the run's own."]));
});
