import type { Command } from 'commander';
import { METHODS } from '../methods/methods.js';
import { addCalibrateCommand } from './calibrate-command.js';
import { addProfileCommand } from './profile-command.js';
import { addRunCommands } from './run-commands.js';
import { addToolCommands } from './tool-commands.js';

/** Adds every command but `cost`, and returns the words that are pxrecall's own. */
export function addOtherCommands(root: Command, words: readonly string[]): string[] {
  // After `--`, a command that asks a reader takes the command client's program.
  const split =
    [...Object.keys(METHODS), 'resume'].includes(words[0] ?? '') && words.includes('--')
      ? words.indexOf('--')
      : words.length;
  const program = words.slice(split + 1);
  addRunCommands(root, program.length > 0 ? program : undefined);
  addCalibrateCommand(root);
  addProfileCommand(root);
  addToolCommands(root);
  return words.slice(0, split);
}
