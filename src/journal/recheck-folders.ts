import { basename, dirname, join } from 'node:path';

export function recheckFolder(certificate: string, number: number): string {
  return join(certificate, `recheck-${String(number).padStart(3, '0')}`);
}

/** 0 for a folder that is not named like a recheck. */
export function recheckNumber(folder: string): number {
  return Number(/^recheck-(\d{1,9})$/.exec(basename(folder))?.[1] ?? 0);
}

/** The folder above a recheck's, also when that was named as ".". */
export function certificateFolder(recheck: string): string {
  return recheckNumber(recheck) > 0 ? dirname(recheck) : join(recheck, '..');
}
