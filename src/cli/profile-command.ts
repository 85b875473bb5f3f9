import { type Command, Option } from 'commander';
import { packProfile, readCertificate } from '../library/profile.js';
import { pxpipeSetting } from '../pxpipe/export.js';
import { terminalAnswer } from '../report/terminal.js';
import { type NextStep, savePackProfile } from '../wording/next-step.js';
import { afterProfile, concludeProfile } from '../wording/verdicts/profile.js';
import { jsonOption, verboseOption, withExamples } from './flags.js';
import { print, printJson, tell } from './output.js';

interface ProfileFlags {
  for: 'pxpipe' | 'pack';
  json?: boolean;
  verbose?: boolean;
}

async function printProfile(run: string, { for: target, json, verbose }: ProfileFlags): Promise<void> {
  const certificate = await readCertificate(run);
  const { summary } = certificate;
  // The profile alone goes to standard output, so that a shell can capture it.
  const answer = (next: NextStep, notes: readonly string[] = []): void => {
    const { conclusion, subject } = concludeProfile(summary, next);
    const details = { tables: [], notes: conclusion.basis };
    tell(...terminalAnswer({ conclusion, subject, notes, details }, verbose).trimEnd().split('\n'));
  };
  if (target === 'pack') {
    const profile = await packProfile(certificate);
    // On a terminal, the JSON would push the answer off the screen.
    if (process.stdout.isTTY && !json) return answer(savePackProfile('Save the profile', summary), profile.caveats);
    printJson(profile);
    if (!json)
      answer(
        afterProfile(summary, 'Give the file to packingFetch(await loadProfile(FILE)), or to "pi --pack FILE"'),
        profile.caveats,
      );
    return;
  }
  const setting = pxpipeSetting(certificate);
  if (json) return printJson(setting);
  const { variable, value, profiles, caveats } = setting;
  print(`${value}\n`);
  answer(
    afterProfile(summary, `Set ${variable} to that value, and list ${Object.keys(profiles).join()} in PXPIPE_MODELS`),
    caveats,
  );
}

export function addProfileCommand(root: Command): void {
  withExamples(root.command('profile').description('export a certified arm, to put it to use'), [
    'profile runs/certified --for pack > profile.json',
    'profile runs/certified',
  ])
    .argument('<run>', 'the folder of a certify run')
    .addOption(new Option('--for <target>', 'what will draw the pages').choices(['pxpipe', 'pack']).default('pxpipe'))
    .addOption(verboseOption())
    .addOption(jsonOption())
    .action(printProfile);
}
