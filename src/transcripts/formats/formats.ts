import type { Format } from '../message.js';
import { atif } from './atif.js';
import { anthropic, openaiChat } from './chat.js';
import { claudeCode, claudeStream } from './claude.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';
import { pi } from './pi.js';
import { openaiResponses } from './responses.js';

/** The first format to recognise any record reads the file, so the least specific formats come last. */
export const FORMATS: readonly Format[] = [
  pi,
  claudeStream,
  claudeCode,
  codex,
  atif,
  gemini,
  opencode,
  openaiResponses,
  anthropic,
  openaiChat,
];
