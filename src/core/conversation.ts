import type { Part } from './part.js';

interface ToolCall {
  type: 'toolCall';
  id: string;
  name: string;
  input: unknown;
}

interface ToolResult {
  type: 'toolResult';
  /** That of its call. */
  id: string;
  content: readonly Part[];
  isError?: boolean;
}

export type Block = Part | ToolCall | ToolResult;

export interface Message {
  role: 'system' | 'user' | 'assistant';
  blocks: readonly Block[];
}

export interface Tool {
  name: string;
  description?: string;
  schema: Record<string, unknown>;
}

/** A request's content, in the terms of no one API. A case becomes one only to be sent, since a proxy adds images. */
export interface Conversation {
  messages: readonly Message[];
  tools: readonly Tool[];
}

export function isPart(block: Block): block is Part {
  return block.type === 'text' || block.type === 'image';
}

/** The text of parts that are all text. */
export function onlyText(parts: readonly Part[]): string | undefined {
  return parts.every((part) => part.type === 'text') ? parts.map(({ text }) => text).join('\n') : undefined;
}
