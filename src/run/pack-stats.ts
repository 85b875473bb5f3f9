import type { Packed, Spot } from '../core/arm.js';
import type { Part } from '../core/client.js';
import { countPartTokens, imageParts } from '../core/client.js';
import { expectsAnswerInLog, type Probe } from '../core/task.js';
import type { Span } from '../identifiers/spans.js';
import type { PackStats, ProbeFacts } from '../journal/records.js';
import { type AnswerSpan, findAnswer, findWhole } from './answers.js';
import type { OpenCase } from './cases.js';
import type { Setup } from './setup.js';

const SHORT_NUMBER = /^\d{1,3}$/;
const NEIGHBOUR_CHARS = 24;

export function predictTokens(parts: readonly Part[], open: OpenCase, setup: Setup): number {
  return countPartTokens(parts, { countTokens: open.countTokens, imageTokens: setup.imageTokens });
}

function textsOf(parts: readonly Part[]): string[] {
  return parts.flatMap((part) => (part.type === 'text' ? part.text : []));
}

function measureProxy({ parts, unpacked }: Packed, open: OpenCase, setup: Setup): PackStats['proxy'] {
  if (unpacked === undefined) return undefined;
  const given = new Set(textsOf(unpacked));
  const unchanged = parts.filter((part) => part.type === 'text' && given.has(part.text));
  return { unpacked: predictTokens(unpacked, open, setup), unchanged: predictTokens(unchanged, open, setup) };
}

/** A short number that also stands elsewhere in the case would be found anywhere by chance. */
function isAmbiguous({ expected, evidence }: Probe, { isAnchored }: AnswerSpan, text: string): boolean {
  if (!isAnchored || (evidence === undefined && !SHORT_NUMBER.test(expected))) return false;
  const [, second] = findWhole(text, expected);
  return second !== undefined;
}

/** A stretch of a text, with a few words of its line on either side. */
function withNeighbours(text: string, { start, end }: Span): string {
  const before = text
    .slice(Math.max(0, start - NEIGHBOUR_CHARS), start)
    .split('\n')
    .at(-1);
  const [after] = text.slice(end, end + NEIGHBOUR_CHARS).split('\n');
  return `${before}${text.slice(start, end)}${after}`;
}

/** Where a line was drawn, at the nearest place to `offset` that has it. */
function locateNear(line: string, offset: number, text: string, { locate }: Packed): Spot | null {
  const places = [text.lastIndexOf(line, offset), text.indexOf(line, offset)].filter((at) => at >= 0);
  const [start] = places.sort((a, b) => Math.abs(a - offset) - Math.abs(b - offset));
  return (start !== undefined && locate?.(start, start + line.length)) || null;
}

function probeFacts(probe: Probe, open: OpenCase, packed: Packed, { manifest }: Setup): ProbeFacts {
  const original = findAnswer(probe, open.text);
  if (original === undefined) {
    return expectsAnswerInLog(manifest.protocol.task, probe) && !packed.unpacked ? { present: false } : {};
  }
  const held = packed.unpacked ? textsOf(packed.parts).join('\n') : (packed.text ?? open.text);
  const needsAnchor = probe.kind === 'exact' && isAmbiguous(probe, original, open.text);
  const candidate = held === open.text ? original : findAnswer(probe, held);
  const found = needsAnchor && !candidate?.isAnchored ? undefined : candidate;
  const holdsValue = (text: string): boolean => !needsAnchor && !findWhole(text, probe.expected).next().done;
  // A summary keeps a value without the sentence around it.
  const isReworded = probe.kind === 'exact' && original.isValue && holdsValue(held);
  const present = found !== undefined || isReworded;
  // A value that is not in a proxy's text may be on its pages, or gone. One that stands alone is on a factsheet.
  if (packed.unpacked)
    return { inText: present, inSheet: present && !held.includes(withNeighbours(open.text, original)) };
  return {
    present,
    inSheet: original.isValue ? packed.factsheet?.entries.some(holdsValue) : undefined,
    spot: found && packed.locate?.(found.start, found.end),
    lineSpots: found && packed.locate && probe.moment?.lines.map((line) => locateNear(line, found.start, held, packed)),
  };
}

/** Measures what an arm made of a case. `files` are where its pages were saved. */
export function measurePack(
  packed: Packed,
  open: OpenCase,
  setup: Setup,
  files: readonly (string | undefined)[],
): PackStats {
  const { parts, factsheet, compaction } = packed;
  const images = imageParts(parts);
  const sheets = parts.filter((part) => part.type === 'text' && part.label === 'factsheet');
  return {
    tokens: {
      total: predictTokens(parts, open, setup),
      image: predictTokens(images, open, setup),
      sheet: predictTokens(sheets, open, setup),
    },
    pages: images.map(({ width, height }, index) => ({ width, height, file: files[index] })),
    escaped: packed.escaped ?? 0,
    refetch: packed.pageTexts !== undefined,
    probes: Object.fromEntries(open.record.probes.map((probe) => [probe.id, probeFacts(probe, open, packed, setup)])),
    sheet: factsheet && {
      entries: factsheet.entries.length,
      omitted: factsheet.omitted,
      byShape: factsheet.byShape ?? {},
    },
    compaction,
    proxy: measureProxy(packed, open, setup),
  };
}
