import type { Model } from '../../core/model.js';

/** Where calls go, and with what key. */
export interface Connection {
  baseUrl: string;
  /** Empty for a server that needs none. */
  apiKey: string;
  /** Named in messages. */
  keyVariable: string;
  proxy: { httpProxy?: string; httpsProxy?: string; noProxy?: string };
}

export interface HttpOptions {
  model: Model;
  connection: Connection;
  effort?: string;
  maxOutputTokens: number;
  gateway: { stream?: boolean; omitOutputCap?: boolean; ignoreUsage?: boolean; anthropicVersion?: string };
}
