import { expect, it } from 'vitest';
import { certify, recheck } from '../../../src/index.js';
import { changingModel, LOOSE, onPages } from '../../support/changing-model.js';
import { scratch } from '../../support/cli.js';

const withShapes = (shapes) => ({ ...LOOSE, certify: { ...LOOSE.certify, shapes } });
const dry = (shapes) => certify({ ...withShapes(shapes), out: scratch(), excerpts: false });

it('a limit at its default adds nothing to the hash, and another one does', async () => {
  const hashes = [];
  for (const shapes of [undefined, {}, { hex: LOOSE.certify.recall }, { hex: 0.5 }]) {
    hashes.push((await dry(shapes)).protocolHash);
  }
  expect(hashes.map((hash) => hash === hashes[0])).toEqual([true, true, true, false]);
});

it.each([
  [{ hexx: 0.5 }, /recall task has no shape "hexx".*Did you mean "hex"\? Its shapes are .*hex/],
  [{ guard: 0.5 }, /no shape "guard"/],
  [{ hex: 60 }, /"certify.shapes.hex": .*<1/],
  [{ hex: -0.1 }, /"certify.shapes.hex": .*>=0/],
  [{ hex: 0.9999 }, /Even a flawless arm needs \d+ trials/],
])('refuses the limits %j', async (shapes, message) => {
  await expect(dry(shapes)).rejects.toThrow(message);
});

it('holds one shape to its own limit, in the certificate and its rechecks, and the others to the common one', async () => {
  const { model, live, out } = await changingModel();
  model.change = onPages((reply) => {
    let count = 0;
    return { ...reply, text: reply.text.replace(/\b[0-9a-f]{12}\b/g, (hex) => (count++ % 2 ? hex : 'UNREADABLE')) };
  });
  const run = (shapes, folder) => certify({ ...live, ...withShapes(shapes), out: folder, excerpts: false });

  const strict = await run({ path: 0.1 }, scratch());
  expect([strict.verdict, strict.certification.steps[0].weakest]).toEqual(['none', 'hex recall']);

  const { verdict, certification } = await run({ hex: 0.1 }, out);
  expect([verdict, certification.limits.shapes]).toEqual(['certified', { hex: 0.1 }]);
  const limits = certification.criteria.filter(({ shape }) => shape).map(({ shape, limit }) => [shape, limit]);
  expect(limits.filter(([, limit]) => limit !== 0.35)).toEqual([['hex', 0.9]]);
  expect((await recheck(out, { live: true })).verdict).toBe('intact');
}, 60_000);
