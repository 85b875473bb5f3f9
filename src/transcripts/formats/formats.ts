import type { Format } from '../message.js';
import { amp } from './agents/amp.js';
import { claudeCode, claudeStream } from './agents/claude.js';
import { cline } from './agents/cline.js';
import { codex } from './agents/codex.js';
import { copilot } from './agents/copilot.js';
import { cursor } from './agents/cursor.js';
import { droid } from './agents/droid.js';
import { gemini } from './agents/gemini.js';
import { goose } from './agents/goose.js';
import { grok } from './agents/grok.js';
import { opencode } from './agents/opencode.js';
import { pi } from './agents/pi.js';
import { qwenCode } from './agents/qwen.js';
import { aiSdk } from './ai-sdk.js';
import { atif } from './atif.js';
import { anthropic, openaiChat } from './chat.js';
import { chatgpt } from './exports/chatgpt.js';
import { claudeAi } from './exports/claude-ai.js';
import { langfuse } from './exports/langfuse.js';
import { inspect } from './inspect.js';
import { withExchanges } from './requests.js';
import { openaiResponses } from './responses.js';

/** The first format to recognise any record reads the file, so each comes before those that it resembles. */
export const FORMATS: readonly Format[] = [
  droid,
  pi,
  qwenCode,
  claudeStream,
  claudeCode,
  codex,
  atif,
  gemini,
  opencode,
  copilot,
  cursor,
  grok,
  goose,
  amp,
  cline,
  chatgpt,
  claudeAi,
  langfuse,
  inspect,
  aiSdk,
  ...[openaiResponses, anthropic, openaiChat].map(withExchanges),
];
