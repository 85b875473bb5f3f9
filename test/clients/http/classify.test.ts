import { expect, test } from 'vitest';
import type { FailureKind } from '../../../src/core/client.js';
import { canned, httpClient, KEY, never, request } from '../setup.js';

async function failureFor(status: number, body: unknown, headers = {}, apiKey = KEY) {
  const server = await canned(body, status, headers);
  return httpClient('chat', server.url, { connection: { apiKey } }).ask(request(), never());
}

const said = (message: string, rest = {}) => ({ error: { message, ...rest } });
const geminiQuota = (quotaId: string) => [
  said('You exceeded your current quota, please check your plan and billing details.', {
    details: [{ violations: [{ quotaId }] }, { retryDelay: '23s' }],
  }),
];

test.each<[number, unknown, FailureKind, string]>([
  [400, { code: 'invalid argument', error: 'Incorrect API key provided: xa***b3.' }, 'fatal', 'Check ACME_API_KEY'],
  [400, [said('API key not valid. Please pass a valid API key.')], 'fatal', 'Check ACME_API_KEY'],
  [400, [said('Please pass a valid API key')], 'fatal', 'Check ACME_API_KEY'],
  [403, '<html><title>Blocked</title></html>', 'fatal', 'an HTML page titled "Blocked"'],
  [402, said('Insufficient credits.'), 'fatal', 'Add credit'],
  [429, said('Limit reached.', { details: { error_code: 'enforced_spend_limit_reached' } }), 'fatal', 'Add credit'],
  [429, { error: 'Your team has used all available credits.' }, 'fatal', 'Add credit'],
  [400, said('You have reached your specified API usage limits.'), 'fatal', 'Add credit'],
  [429, geminiQuota('RequestsPerDayPerProject'), 'fatal', 'Add credit'],
  [429, geminiQuota('RequestsPerMinutePerProject'), 'rateLimit', 'Rate limited'],
  [429, said('Request too large for acme-1 on tokens per min.'), 'rejected', '--chars'],
  [400, said('prompt is too long: 250000 tokens > 200000 maximum'), 'rejected', '--chars'],
  [400, said('input length and `max_tokens` exceed context limit'), 'rejected', '--chars'],
  [400, said('messages.0.content.1.image: image exceeds 5 MB maximum'), 'rejected', 'too large'],
  [429, said('Slow down. See https://example.com/usage-limits'), 'rateLimit', 'Slow down.'],
  [400, said('The upstream must be happy.'), 'rejected', 'upstream must be happy'],
  [400, said('max_tokens is too large: 32000.'), 'fatal', 'omitOutputCap'],
  [400, said("'max_tokens' is not supported. Use 'max_completion_tokens' instead."), 'fatal', 'capField'],
  [400, said('This model only support stream mode'), 'fatal', 'stream: true'],
  [400, said('Unknown parameter: prompt_cache_options'), 'fatal', 'cache: none'],
  [400, said('anthropic-version: "2026-10-21" is not a valid version'), 'fatal', 'anthropicVersion'],
  [400, [said('Invalid JSON payload received. Unknown name "store"')], 'fatal', 'Unknown name "store"'],
  [400, said("Invalid value: 'original'.", { param: 'input[0].content[0].detail' }), 'fatal', 'not supported'],
  [400, said('`temperature` is deprecated for this model.'), 'fatal', 'Remove "temperature"'],
  [400, said('acme-1 is not a valid model ID'), 'fatal', '--model'],
  [400, { error: 'Model not found: acme-1' }, 'fatal', '--model'],
  [404, said('model "acme-1" not found, try pulling it first'), 'fatal', '--model'],
  [404, '404 page not found', 'fatal', '/v1'],
  [500, said('image input is not supported'), 'fatal', 'vision model'],
  [422, { detail: [{ loc: ['body'], msg: 'Field required' }] }, 'rejected', 'Field required'],
  [408, '', 'transient', 'HTTP 408'],
  [502, 'upstream connect error: context limit, invalid api key cache', 'transient', 'HTTP 502'],
  [200, said('No credit.', { code: 402 }), 'fatal', 'Add credit'],
  [200, [said('Slow down.', { status: 'RESOURCE_EXHAUSTED' })], 'rateLimit', 'Slow down.'],
])('%i %j is %s', async (status, body, kind, words) => {
  expect(await failureFor(status, body)).toMatchObject({ kind, reason: expect.stringContaining(words) });
});

test.each([
  [{ 'retry-after': '2.5' }, 2500],
  [{ 'retry-after': '9', 'retry-after-ms': '150' }, 150],
  [{ 'retry-after': 'Mon, 01 Jan 2001 00:00:00 GMT' }, 0],
  [{ 'retry-after': 'soon' }, undefined],
  [{ 'retry-after': '-1' }, undefined],
])('%j is a wait of %s ms', async (headers, expected) => {
  expect((await failureFor(503, '', headers)).retryAfterMs).toBe(expected);
});

test("a wait is read from a date, and from Gemini's body", async () => {
  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
  expect((await failureFor(429, '', { 'retry-after': inAnHour })).retryAfterMs / 3_600_000).toBeCloseTo(1, 1);
  expect((await failureFor(429, geminiQuota('PerMinute'))).retryAfterMs).toBe(23_000);
});

test.each([
  ['Rate limit reached for acme-1 on tokens per min (TPM): Limit 30000.', 60_000],
  ['This request would exceed your rate limit of 30,000 input tokens per minute.', 60_000],
  ['Requests have exceeded token rate limit of your tier.', 60_000],
  ['Limit on tokens per min (TPM) reached. Please try again in 1.25s.', 1250],
  ['Limit on tokens per min (TPM) reached. Please try again in 20ms.', 20],
  ['Limit on tokens per min (TPM) reached. Please try again in 1m12s.', 72_000],
  ['You exceeded the token rate limit. Please retry after 26 seconds.', 26_000],
  ['Too many requests.', undefined],
])('a 429 that says "%s" is a wait of %s ms', async (message, retryAfterMs) => {
  const failure = await failureFor(429, said(message));
  expect([failure.kind, failure.retryAfterMs]).toEqual(['rateLimit', retryAfterMs]);
});

test('a reason is one short line with no escape sequence, and no key even where it is cut', async () => {
  const { reason } = await failureFor(500, said(`\x1b[2Ja\nb\x07 ${'z'.repeat(180)} ${KEY} ${'z'.repeat(5000)}`));
  expect(reason).toMatch(/^The server failed \(HTTP 500: a b z+ \[key\] z+…\)\.$/);
  expect(reason.length).toBeLessThan(250);
});

test('a short key is masked in a reason only where it stands alone', async () => {
  const { reason } = await failureFor(401, said('Unexpected key sk-12.'), {}, 'sk-12');
  expect(reason).toContain('Unexpected key [key].');
  expect((await failureFor(401, said('Unexpected key'), {}, 'x')).reason).toContain('Unexpected key');
});
