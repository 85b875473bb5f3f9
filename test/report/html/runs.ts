import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sweep } from '../../../src/index.js';
import { readRun } from '../../../src/journal/read.js';
import { analyse } from '../../../src/methods/analyse.js';
import { loopback } from '../../support/loopback.js';
import { perfectModel } from '../../support/model.js';
import { cellOf } from '../../support/pixel-reader.js';

export const HOSTILE = '</dd><script>document.title="run"</script><img src=//127.0.0.1:9/x onerror=alert(1)>';
export const ARMS = ['text', '5x8+reflow', '7x10+reflow', '9x12+reflow'];

/** Reads text and 9x12 cells without fault. In 7x10 it gives up on ports, and in 5x8 it also misreads hex. */
export async function shortSighted(call) {
  const reply = await perfectModel(call);
  const width = call.images[0] ? (await cellOf(call.images[0])).width : Infinity;
  const misread = (value) => {
    if (width < 9 && /^\d{4,5}$/.test(value)) return 'UNREADABLE';
    return width < 7 && /^[\da-f]{12}$/.test(value) ? value.slice(0, -1) + (value.endsWith('0') ? '8' : '0') : value;
  };
  const answers = Object.entries(JSON.parse(reply.text)).map(([id, value]) => [id, misread(value)]);
  return { ...reply, text: JSON.stringify(Object.fromEntries(answers)) };
}

/** A real run folder, made against a loopback model. */
export async function runFolder(options = {}, { answer = shortSighted, command = sweep, ...provider } = {}) {
  const { live, out } = await loopback({ answer, ...provider });
  await command({ ...live, chars: 8000, trials: 1, arms: ARMS, ...options });
  return { out, analysis: analyse([readRun(out)], { folder: out }) };
}

export function htmlIn(folder) {
  return readFileSync(join(folder, 'report.html'), 'utf8');
}
