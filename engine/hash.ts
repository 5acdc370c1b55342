import { createHash } from 'node:crypto';

/** The SHA-256 of these parts, one after another. */
export const sha256 = (parts: readonly (string | NodeJS.ArrayBufferView)[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();
