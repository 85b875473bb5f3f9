import type { Command } from 'commander';
import { shellCommand } from '../base/display.js';
import { DEFAULTS } from '../config/options/defaults.js';
import { type CalibrateOptions, calibrate, calibrationProtocol } from '../library/calibrate.js';
import { terminalAnswer } from '../report/terminal.js';
import { concludePlan, spentLine } from '../wording/verdicts/calibrate.js';
import { EXIT } from './exit-codes.js';
import { addKeyFlags, jsonOption, withExamples } from './flags.js';
import { print, printJson, tell } from './output.js';
import { Progress } from './progress.js';

export function addCalibrateCommand(root: Command): void {
  const command = withExamples(root.command('calibrate').description('measure how a model bills images and text'), [
    'calibrate --model grok-5',
    'calibrate --model my-model --base-url http://localhost:8080/v1 --live --out protocol.yaml',
  ])
    .argument('[protocol]', "a protocol file, for its model's host, headers and price")
    .option('--model <id>', 'the model to measure, known or not')
    .option('--client <name>', "responses, messages or chat; by default the model's own, or else chat");
  addKeyFlags(command, ['effort', 'baseUrl', 'allowPxpipe', 'timeout', 'price', 'maxCost'])
    .option('--live', 'send the requests; without it nothing is sent or spent')
    .option('--no-count', 'measure real bills, even where the host counts tokens for free')
    .option('--out <file>', 'also write the description to this new protocol file')
    .addOption(jsonOption())
    .action(async (protocol: string | undefined, { json, ...flags }: CalibrateOptions & { json?: boolean }) => {
      const progress = new Progress();
      const calibration = await calibrate({ ...flags, protocol, onEvent: (event) => progress.show(event) });
      const { id, plan, measurement } = calibration;
      if (json) printJson(calibration);
      else if (plan) {
        const conclusion = concludePlan(id, plan, root.args, flags.maxCost ?? DEFAULTS.maxCost);
        print(terminalAnswer({ conclusion, notes: conclusion.basis }));
      } else print(calibrationProtocol(calibration));
      if (measurement?.problem) {
        tell(`${id} was not measured. ${measurement.problem.message}`, spentLine(measurement));
        process.exitCode = measurement.problem.code === 'stopped' ? EXIT.incomplete : EXIT.missed;
      } else if (measurement) {
        const save = flags.out === undefined ? 'Save this as protocol.yaml, and see' : 'See';
        tell(
          `Next: ${save} which pages it can read:`,
          `  ${shellCommand(['pxrecall', 'sweep', flags.out ?? 'protocol.yaml'])}`,
        );
      }
    });
}
