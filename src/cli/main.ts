#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError } from '../base/errors.js';
import { packageVersion } from '../config/options/defaults.js';
import { METHODS } from '../methods/methods.js';
import { addCalibrateCommand } from './calibrate-command.js';
import { addCostCommand } from './cost-command.js';
import { EXIT } from './exit-codes.js';
import { leadWithCommonFlags, withExamples } from './flags.js';
import { finish } from './output.js';
import { addProfileCommand } from './profile-command.js';
import { addRunCommands } from './run-commands.js';
import { addToolCommands } from './tool-commands.js';

const words = process.argv.slice(2);
// After `--`, a command that asks a reader takes the command client's program.
const split =
  [...Object.keys(METHODS), 'resume'].includes(words[0] ?? '') && words.includes('--')
    ? words.indexOf('--')
    : words.length;
const own = words.slice(0, split);

const root = new Command('pxrecall')
  .description("Finds the cheapest way to pack an agent's context that a model can still read safely.")
  .version(packageVersion())
  .configureOutput({ outputError: () => undefined })
  .exitOverride();
withExamples(root, ['cost', 'sweep --client ocr --live', 'certify --model gpt-5.6-sol', 'sweep --help']);
addCostCommand(root);
addRunCommands(root, words.slice(split + 1));
addCalibrateCommand(root);
addProfileCommand(root);
addToolCommands(root);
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
