import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

export { countTokens };

export function contextWith(consult = async () => Promise.reject(new Error('No model may be consulted.'))) {
  return { page: { width: 768, height: 1932 }, countTokens, consult };
}

export function toolUse(id, { input = `command: make ${id}`, output = `output of ${id}`, tool = 'bash' } = {}) {
  return [
    { role: 'toolCall', tool, callId: id, text: input },
    { role: 'toolResult', callId: id, text: output },
  ];
}

export function chat(count) {
  return Array.from({ length: count }, (_, index) => ({
    role: index % 2 === 0 ? 'user' : 'assistant',
    text: `remark ${index}`,
  }));
}

/** The turns between an opening request and six closing messages, so that none of them is pinned. */
export function session(...turns) {
  return { turns: [{ role: 'user', text: 'Fix the build.' }, ...turns, ...chat(6)] };
}
