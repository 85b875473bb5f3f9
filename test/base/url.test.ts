import { expect, test } from 'vitest';
import { pathTokens, withoutPathTokens } from '../../src/base/url.js';

test.each([
  'http://localhost:8000/v1',
  'https://generativelanguage.googleapis.com/v1beta/openai/',
  'https://eu1.example.org/openai/deployments/gpt-4o',
  'https://gateway.example.org/[key]/my-gateway/v1',
])('%s holds no token', (url) => {
  expect([withoutPathTokens(url), pathTokens(url)]).toEqual([url, []]);
});

test.each(['3f9a1c07be52d41e', 'gw_7Hq2', 'qwhxjzkplmvbtrds', 'my-secret', 'a%2Fb=='])(
  '%s could be a token',
  (token) => {
    expect(withoutPathTokens(`https://example.org/${token}/v1#${token}`)).toBe('https://example.org/[key]/v1#[key]');
    expect(pathTokens(`https://example.org/v1/${token}`)).toEqual([token]);
  },
);
