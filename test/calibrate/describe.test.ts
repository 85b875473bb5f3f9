import { expect, it } from 'vitest';
import { describeModel } from '../../src/calibrate/describe.js';
import { resolveModel } from '../../src/models/models.js';
import { PATCHES } from './host.js';

it.each([
  ['http://127.0.0.1:1/v1?api-version=2', false, true],
  ['http://127.0.0.1:1/v1?api-version=2&token=abc', false, false],
  ['http://127.0.0.1:1/the-key/v1', true, false],
])('a description has the base URL %s only if it can hold no secret', (url, holdsKey, isKept) => {
  const findings = { billing: PATCHES, textTokens: { transcript: 1, prompt: 1, perRequest: 0 } };
  const { description, warnings } = describeModel(resolveModel('grok-5'), { client: 'chat', url, holdsKey }, findings);

  expect([description.baseUrl, warnings.length]).toEqual(isKept ? [url, 0] : [undefined, 1]);
});
