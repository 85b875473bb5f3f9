import { z } from 'zod';
import type { ModelReply } from '../../core/client.js';
import type { Wire } from './wire.js';

interface Posting {
  post(path: string, options: { body: unknown }): { asResponse(): Promise<Response> };
}

const Count = z.object({ input_tokens: z.number().positive() });

/**
 * A wire to the endpoint that counts a request's input and generates nothing. The count comes back as the usage of an
 * empty reply. Such an endpoint refuses most settings of a request, so only `fields` are sent.
 */
export function countingWire<Sdk extends Posting, Body extends object>(
  wire: Wire<Sdk, Body>,
  path: string,
  fields: readonly string[],
): Wire<Sdk, Body> {
  return {
    ...wire,
    send(sdk: Sdk, whole: Body): Promise<Response> {
      const body = Object.fromEntries(Object.entries(whole).filter(([field]) => fields.includes(field)));
      return sdk.post(path, { body }).asResponse();
    },
    parse(body: unknown): ModelReply {
      const input = Count.parse(body).input_tokens;
      return { status: 'answered', text: '', usage: { input, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 } };
    },
  };
}
