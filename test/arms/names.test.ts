import { expect, test } from 'vitest';
import { buildArm } from '../../src/arms/build.js';
import { library } from '../render/drawing.js';

const build = (name) => buildArm(name, { fonts: library, tailTokens: async () => 100 });

test.each([
  ['text', {}],
  ['none', {}],
  ['prune', { compactor: { name: 'prune' } }],
  ['prune-.25+5x8', { compactor: { name: 'prune', value: '.25' }, page: { font: '5x8' } }],
  ['fixed-6x10+grid+reflow', { page: { font: 'fixed-6x10', grid: true, reflow: true } }],
  ['focus-7', { page: { font: 'focus-7', kind: 'focus', reflow: true } }],
])('the arm %s carries what its name says', (name, parsed) => {
  expect(build(name).parsed).toEqual(parsed);
});

test.each([
  ['5x8+reflw', /Did you mean "reflow"/],
  ['5x8+reflow-2', /Unknown arm/],
  ['tail-2', /Unknown arm/],
  ['prune-', /Unknown arm/],
  ['5x8+prune', /"prune" cannot stand there/],
  ['focus-7+grid', /"grid" needs a page of equal cells/],
  ['focus-13', /Unknown arm/],
])('%s is refused', (name, message) => {
  expect(() => build(name)).toThrow(message);
});
