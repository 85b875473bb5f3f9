import { definedFields } from '../base/collections.js';
import { InputError, suggestion } from '../base/errors.js';
import type { Billing, Model, ModelDescription } from '../core/model.js';
import { FAMILIES, type Family, familyOf, SELF_HOSTED, type Vendor } from './families.js';
import { billImage, largestPage } from './images.js';
import { parseModelName, withoutWindow } from './names.js';
import { matchFamily } from './relatives.js';

const MAX_SHOWN_ID = 200;

/** A model's row, with whatever the user said of it laid over it. */
export function resolveModel(model: string | ModelDescription): Model {
  const described = definedFields<ModelDescription>(typeof model === 'string' ? { id: model } : model);
  const billing = described.billing ?? knownBilling(described.id, described.detail);
  // A description with a rule of its own is complete, and its hash must not depend on which relatives we know.
  const match = described.billing ? undefined : matchFamily(described.id);
  const row: Partial<Family> & Vendor = match?.family ?? familyOf(described.id) ?? SELF_HOSTED;
  const { names: _names, pattern: _pattern, details: _details, priceList: _priceList, ...fields } = row;
  return definedFields({
    ...fields,
    // A vendor's key must never follow its model to another host.
    keyVariable: described.baseUrl === undefined ? row.keyVariable : undefined,
    ...described,
    id: match ? withoutWindow(described.id) : described.id,
    assumedFrom: match?.assumedFrom,
    billing: { ...billing },
    page: described.page ?? largestPage(billing),
  });
}

/** The rule of a known model or its nearest relative, at its default detail unless one is named. */
function knownBilling(id: string, detail?: string): Billing {
  const family = matchFamily(id)?.family;
  if (family === undefined) throw unknownModel(id);
  return detail === undefined ? family.billing : billingAt(family, id, detail);
}

function billingAt({ billing, details }: Family, id: string, detail: string): Billing {
  if (details === undefined) return billing;
  const atDetail = Object.hasOwn(details, detail) ? details[detail] : undefined;
  if (atDetail !== undefined) return atDetail;
  throw new InputError(
    `No billing rule is known for ${id} at detail "${detail}". Use one of ${Object.keys(details).join(', ')}, ` +
      'or give the model a "billing" of its own in a protocol.',
  );
}

function unknownModel(id: string): InputError {
  const shown = JSON.stringify(id.slice(0, MAX_SHOWN_ID));
  const names = FAMILIES.flatMap((family) => family.names);
  return new InputError(
    [
      `Unknown model ${shown}.${suggestion(parseModelName(id).undated, names)} To measure how it bills images, run ` +
        '"pxrecall calibrate" with the same --model. Or describe it in a protocol file, where only id and billing are required:',
      '  model:',
      `    id: ${shown}`,
      '    billing: { rule: patch, multiplier: 1.2 }  # or tile, anthropic, xai, gemini-2, gemini-3, qwen, flat',
      '    client: chat                               # or responses, messages',
      '    baseUrl: http://localhost:8000/v1',
      '    keyVariable: MY_API_KEY',
      '    page: { width: 768, height: 1932 }',
      '    maxImages: 100',
      '    price: { input: 2, output: 6 }             # dollars per million tokens',
    ].join('\n'),
  );
}

/**
 * The tokens that a model is billed for one image, without Anthropic's 3 for the block around it.
 * `detail` is `high` unless given, and is ignored for a model that has no such setting.
 */
export function imageTokens(model: string, width: number, height: number, detail?: string): number {
  if (typeof model !== 'string') throw new InputError('The model must be an id, such as "grok-4.5".');
  if (![width, height].every((side) => Number.isSafeInteger(side) && side > 0)) {
    throw new InputError(`An image's width and height must be positive whole numbers, not ${width} and ${height}.`);
  }
  return billImage(knownBilling(model, detail), { width, height }).tokens;
}
