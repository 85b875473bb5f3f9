const MASK = '[key]';

/** A version, or a word or two such as `openai` and `gpt-4o`. Anything else in a path could be a token. */
const PLAIN_SEGMENT =
  /^(?:|\[key\]|v\d{1,2}(?:alpha|beta)?\d?|(?!.*(?:secret|token|key))[a-z]{1,11}(?:-[a-z]{1,11}|-\w{1,3})?)$/;

/** The parts of a base URL's path that could be a token, as some gateways take one there. */
export function pathTokens(baseUrl: string): string[] {
  const segments = baseUrl.replace(/^\w+:\/\/[^/#]*/, '').split(/[/#]/);
  return segments.filter((segment) => !PLAIN_SEGMENT.test(segment));
}

/** A base URL that is safe to store and to show. */
export function withoutPathTokens(baseUrl: string): string {
  const tokens = pathTokens(baseUrl);
  return baseUrl.replace(/(?<=[^/]\/|#|[^:]\/\/)[^/#]+/g, (segment) => (tokens.includes(segment) ? MASK : segment));
}
