import { chmodSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { saveResults } from '../../eval/lib/save.js';
import { writeAtomically, writePrivately } from '../../src/base/write.js';
import { cost, report, sweep } from '../../src/index.js';
import { LineFile } from '../../src/journal/line-file.js';
import { renderFile } from '../../src/library/render.js';
import { merge } from '../../src/library/report.js';
import { billedLog } from '../support/billed-log.js';
import { scratch } from '../support/cli.js';
import { loopback } from '../support/loopback.js';

const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);

/** The files that another user could read, through folders that are open to them. */
function openToOthers(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (/00$/.test(modeOf(path))) return [];
    return entry.isDirectory() ? openToOthers(path) : [entry.name];
  });
}

describe.skipIf(process.platform === 'win32')('under a umask that closes nothing', () => {
  beforeEach(() => {
    const before = process.umask(0);
    return () => void process.umask(before);
  });

  it.each([
    ['replaced', (path) => writeAtomically(path, 'new')],
    ['written in place', (path) => writePrivately(path, 'new')],
    ['appended to', (path) => new LineFile(path).close()],
  ])('a file that all could read is private once it is %s', (_, write) => {
    const path = join(scratch(), 'file');
    writeFileSync(path, 'old', { mode: 0o666 });
    write(path);
    expect(modeOf(path)).toBe('600');
  });

  it('a new folder is private, and one that was there stays as it is', () => {
    const folder = scratch();
    chmodSync(folder, 0o755);
    writeAtomically(join(folder, 'new', 'file'), '');
    expect([folder, join(folder, 'new')].map(modeOf)).toEqual(['755', '700']);
  });

  it('no command leaves a file that others can read in a shared folder', async () => {
    const { live, cwd } = await loopback();
    const log = join(scratch(), 'log.jsonl');
    writeFileSync(log, billedLog({ requests: 3 }));
    const shared = (name) => {
      mkdirSync(join(cwd, name));
      writeFileSync(join(cwd, name, '.gitkeep'), '', { mode: 0o600 });
      return join(cwd, name);
    };
    const small = { ...live, transcript: log, arms: ['9x12+reflow'], task: 'gist', trials: 1 };
    const [a, b, packet] = ['a', 'b', 'packet'].map(shared);
    await sweep({ ...small, out: a });
    await sweep({ ...small, out: b, client: 'packet', packet });
    await report([a, b], { out: shared('both') });
    await report(a, { out: shared('report') });
    await merge([a], shared('merged'), {});
    await renderFile(log, { arm: '9x12', out: shared('rendered') });
    await cost(log, { out: shared('cost'), arms: ['prune'] });
    saveResults(join(shared('eval'), 'results.json'), { status: 'complete' });

    expect(readdirSync(cwd).filter((name) => readdirSync(join(cwd, name)).length < 2)).toEqual([]);
    expect(openToOthers(cwd)).toEqual([]);
    const [request] = readdirSync(packet).filter((name) => name !== '.gitkeep');
    expect(['prompt.txt', 'page-1.png'].map((name) => modeOf(join(packet, request, name)))).toEqual(['600', '600']);
  });
});
