import { type Command, Option } from 'commander';
import { shellCommand } from '../base/display.js';
import type { Certificate } from '../core/certificate.js';
import type { Conclusion } from '../core/conclusion.js';
import { packProfile, readCertificate } from '../library/profile.js';
import { pxpipeSetting } from '../pxpipe/export.js';
import { terminalAnswer } from '../report/terminal.js';
import { describeScope } from '../wording/profile.js';
import { jsonOption, verboseOption, withExamples } from './flags.js';
import { print, printJson, tell } from './output.js';

interface ProfileFlags {
  for: 'pxpipe' | 'pack';
  json?: boolean;
  verbose?: boolean;
}

/** It goes to standard error, so that a shell can capture the profile alone. */
function tellAnswer(
  { summary }: Certificate,
  { caveats = [], ...next }: { caveats?: string[] } & Pick<Conclusion, 'next' | 'command'>,
  verbose?: boolean,
): void {
  const { title, headline, basis } = summary.conclusion;
  const conclusion = { title, headline, basis, ...next };
  const details = { tables: [], notes: basis };
  tell(
    ...terminalAnswer({ conclusion, subject: describeScope(summary), notes: caveats, details }, verbose).split('\n'),
  );
}

async function printProfile(run: string, { for: target, json, verbose }: ProfileFlags): Promise<void> {
  const certificate = await readCertificate(run);
  if (target === 'pack') {
    const profile = await packProfile(certificate);
    printJson(profile);
    const next = [
      "Save it, and give an SDK packingFetch(await loadProfile('profile.json')), or pi --pack profile.json:",
    ];
    const command = `${shellCommand(['pxrecall', 'profile', run, '--for', 'pack'])} > profile.json`;
    if (!json) tellAnswer(certificate, { caveats: profile.caveats, next, command }, verbose);
    return;
  }
  const setting = pxpipeSetting(certificate);
  if (json) return printJson(setting);
  const next = [
    `Set ${setting.variable} to this value, and list ${Object.keys(setting.profiles).join()} in PXPIPE_MODELS:`,
  ];
  tellAnswer(certificate, { caveats: setting.caveats, next }, verbose);
  print(`${setting.value}\n`);
}

export function addProfileCommand(root: Command): void {
  withExamples(root.command('profile').description('print the certified arm as a profile for pack or pxpipe'), [
    'profile runs/certified --for pack > profile.json',
    'profile runs/certified',
  ])
    .argument('<run>', 'the folder of a certify run')
    .addOption(new Option('--for <target>', 'what will draw the pages').choices(['pxpipe', 'pack']).default('pxpipe'))
    .addOption(verboseOption())
    .addOption(jsonOption())
    .action(printProfile);
}
