// OpenRouter and Hugging Face write `vendor/model`; Bedrock writes `us.anthropic.model-v1:0`.
const BEDROCK_PREFIX = /^(?:[a-z-]{2,8}\.)?anthropic\./;
const BEDROCK_SUFFIX = /-v\d(?::\d)?$/;
const SNAPSHOT = /[-@](?:20\d\d-\d\d-\d\d|20\d{6}|latest)$/;

export interface ModelName {
  /** The id as its vendor would write it, snapshot date included. */
  bare: string;
  /** Without the date. */
  undated: string;
  /** One spelling for every way to write the same model: undated, with hyphens for dots. */
  canonical: string;
  /** It carried a tag such as `:7b` or `:free`. */
  tagged: boolean;
}

export function parseModelName(id: string): ModelName {
  const last = id.slice(id.lastIndexOf('/') + 1).toLowerCase();
  const unwrapped = BEDROCK_PREFIX.test(last) ? last.replace(BEDROCK_PREFIX, '').replace(BEDROCK_SUFFIX, '') : last;
  const [bare = '', tag] = unwrapped.split(':', 2);
  const undated = bare.replace(SNAPSHOT, '');
  return { bare, undated, canonical: undated.replaceAll('.', '-'), tagged: tag !== undefined };
}
