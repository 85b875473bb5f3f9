#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError } from '../base/errors.js';
import { packageVersion } from '../config/options/defaults.js';
import { addCostCommand } from './cost-command.js';
import { EXIT } from './exit-codes.js';
import { leadWithCommonFlags, withExamples } from './flags.js';
import { finish } from './output.js';

const words = process.argv.slice(2);

const root = new Command('pxrecall')
  .description("Finds the cheapest way to pack an agent's context that a model reads safely.")
  .version(packageVersion())
  .configureOutput({ outputError: () => undefined })
  .exitOverride();
withExamples(root, ['cost session.jsonl']);
addCostCommand(root);
// Loading the other commands takes as long as pricing 20 MB of logs.
const own = words[0] === 'cost' ? words : (await import('./commands.js')).addOtherCommands(root, words);
root.commands.forEach(leadWithCommonFlags);

await finish(own.includes('--json'), async () => {
  try {
    await root.parseAsync(own, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    if (error.code !== 'commander.help') throw new InputError(error.message.replace(/^error: /, '').replace('\n', ' '));
    process.exitCode = EXIT.badInput;
  }
});
