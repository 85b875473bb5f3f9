import { FAMILIES, type Family, familyOf } from './families.js';
import { standardName } from './names.js';

/** The family of an id, and the known model that stands in for it when that is an assumption. */
export interface Match {
  family: Family;
  assumedFrom?: string;
}

/** `gpt-5-4-mini` is the line `gpt`, at version 5.4, in the variant `-mini`. */
interface Release {
  line: string;
  /** Comparable: 5.10 is later than 5.9. */
  version: number;
  variant: string;
}

const NOT_A_READER = /audio|realtime|tts|transcribe|embed|image|imagine|video/;

function parseRelease(name: string): Release | undefined {
  const [, line, major, minor = 0, variant = ''] = /^(\D+?)-?(\d{1,2})(?:-(\d{1,2}))?(-.*)?$/.exec(name) ?? [];
  return line === undefined ? undefined : { line, version: 100 * Number(major) + Number(minor), variant };
}

/** A known model however it is spelled, or else the latest one before it in the same line. */
export function matchFamily(id: string): Match | undefined {
  // Mythos has the image rule of the Fable of the same number.
  const name = standardName(id).replace(/^claude-mythos-/, 'claude-fable-');
  const family = familyOf(id) ?? familyOf(name);
  if (family !== undefined) return { family };

  const wanted = parseRelease(name);
  if (wanted === undefined || NOT_A_READER.test(wanted.variant)) return undefined;
  const [nearest] = FAMILIES.flatMap((row) =>
    row.names.flatMap((known) => {
      const release = parseRelease(standardName(known));
      if (release?.line !== wanted.line || release.version > wanted.version) return [];
      return { family: row, known, version: release.version, isSameVariant: release.variant === wanted.variant };
    }),
  ).sort((a, b) => b.version - a.version || Number(b.isSameVariant) - Number(a.isSameVariant));
  // A known version in an unknown variant, such as o3-mini, often takes no images at all.
  if (nearest === undefined || nearest.version === wanted.version) return undefined;
  return { family: nearest.family, assumedFrom: nearest.known };
}
