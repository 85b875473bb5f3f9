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

/** An id without the `[1m]` by which Claude Code asks for the long context window, and which no API takes. */
export function withoutWindow(id: string): string {
  return id.replace(/\[\d+[km]\]$/i, '');
}

/**
 * The canonical name behind the spellings of agents and resellers: `claude-4.6-opus`, `us.openai.gpt-5.5`, and
 * Gemini CLI's `-customtools`.
 */
export function standardName(id: string): string {
  const unwrapped = withoutWindow(id).replace(
    /(?<=^|\/)(?:[a-z-]{2,8}\.)?(?:openai|moonshotai|qwen|google|zai|xai)\.|-customtools$/g,
    '',
  );
  return parseModelName(unwrapped).canonical.replace(/^claude-([4-9](?:-\d)?)-([a-z]+)/, 'claude-$2-$1');
}
