import type { Command } from 'commander';
import { counted, percent, whole } from '../base/display.js';
import { inspect, inspectFonts } from '../library/inspect.js';
import { type Rendering, type RenderOptions, renderFile } from '../library/render.js';
import { fontListing, logListing } from '../report/listings.js';
import { addKeyFlags, jsonOption, verboseOption, withExamples } from './flags.js';
import { print, printJson, warn } from './output.js';

interface Json {
  json?: boolean;
}

const MOST_FILES = 10;

function renderingText({ pages, factsheet, imageTokens, textTokens, savings, escaped, model }: Rendering): string {
  const files = pages.map(({ file, width, height }) => `${file}  ${width}x${height}`);
  const lines = [
    `${counted(pages.length, 'page')} of ${whole(imageTokens)} tokens on ${model}, against ${whole(textTokens)} as text: ${percent(savings)} saved, predicted.`,
    ...(files.length > MOST_FILES ? [...files.slice(0, MOST_FILES - 2), '...', ...files.slice(-1)] : files),
    ...(factsheet
      ? [
          `${factsheet.file}  ${counted(factsheet.entries, 'value')} in ${counted(factsheet.tokens, 'token')}, ${whole(factsheet.omitted)} left out`,
        ]
      : []),
    ...(escaped > 0 ? [`${counted(escaped, 'character')} had no glyph, and went on the page as [U+XXXX].`] : []),
  ];
  return `${lines.join('\n')}\n`;
}

export function addToolCommands(root: Command): void {
  withExamples(
    addKeyFlags(root.command('render').description('draw a log as pages, and count their tokens'), [
      'model',
      'page',
      'scope',
    ]),
    [
      'render session.jsonl --arm 5x8+reflow --out pages',
      'render notes.md --arm jetbrains-12+factsheet --model claude-opus-5 --out pages',
    ],
  )
    .argument('<file>', 'a log or text file, or - for standard input')
    .requiredOption('--arm <arm>', 'an arm with pages, such as 7x10+reflow')
    .requiredOption('--out <dir>', 'the folder for the pages')
    .option('--protocol <file>', 'a protocol file, for its fonts, pages and model')
    .addOption(jsonOption())
    .action(async (file: string, { json, ...options }: RenderOptions & Json) => {
      const rendering = await renderFile(file, options);
      warn(rendering.warnings);
      if (json) printJson(rendering);
      else print(renderingText(rendering));
    });

  withExamples(addKeyFlags(root.command('inspect').description('say what was read from a log'), ['scope']), [
    'inspect session.jsonl',
    'inspect session.jsonl --scope live --text',
  ])
    .argument('<file>', 'a log or text file, or - for standard input')
    .option('--text', 'print the log as the model would get it')
    .addOption(jsonOption())
    .action(async (file: string, flags: Pick<RenderOptions, 'scope'> & Json & { text?: boolean }) => {
      const { text, ...log } = await inspect(file, { scope: flags.scope });
      warn(log.warnings);
      if (flags.json) printJson(flags.text ? { ...log, text } : log);
      else if (!flags.text) print(logListing(log, file));
      else print(text.endsWith('\n') ? text : `${text}\n`);
    });

  withExamples(root.command('fonts').description('list the fonts and their look-alike glyphs'), [
    'fonts',
    'fonts --protocol protocol.yaml --json',
  ])
    .option('--protocol <file>', 'a protocol file, to list its fonts and pages too')
    .addOption(verboseOption())
    .addOption(jsonOption())
    .action(async ({ json, protocol, verbose }: Json & { protocol?: string; verbose?: boolean }) => {
      const fonts = await inspectFonts({ protocol });
      if (json) printJson({ fonts });
      else print(fontListing(fonts, verbose));
    });
}
