import { parseSize } from '../core/client.js';
import type { Model } from '../core/model.js';
import { resolveModel } from '../models/models.js';
import { parseModelName, standardName, withoutWindow } from '../models/names.js';
import { matchFamily } from '../models/relatives.js';
import type { Profile } from './profile.js';

/** An alias stands for any snapshot of its model, but two snapshots differ, and so do `:7b` and `:72b`. */
export function isSameModel(first: string, second: string): boolean {
  const [a, b] = [identify(first), identify(second)];
  return a.name === b.name && a.tag === b.tag && (!a.date || !b.date || a.date === b.date);
}

function identify(id: string): { name: string; tag: string; date: string } {
  const { bare, undated, tagged } = parseModelName(withoutWindow(id));
  return {
    name: standardName(id).replace(/-0$/, ''),
    tag: tagged ? id.slice(id.lastIndexOf(':')).toLowerCase() : '',
    date: bare.slice(undated.length).replace(/\D/g, ''),
  };
}

/** The model that a request's pages are drawn for, or why there is none. */
export function modelFor(profile: Profile, requested: unknown): Model | string {
  if (typeof requested !== 'string') return 'The body names no model.';
  const { model: id = requested, page, billing, detail, maxImages, maxRequestBytes, textTokens, cache } = profile;
  if (!isSameModel(id, requested)) return `The profile is for ${id}, and this request for ${requested}.`;
  if (!billing && !matchFamily(id)) return `It is not known how ${id} bills images. Certify it, and use that profile.`;
  const size = page === undefined ? undefined : parseSize(page);
  return resolveModel({ id, page: size, billing, detail, maxImages, maxRequestBytes, textTokens, cache });
}
