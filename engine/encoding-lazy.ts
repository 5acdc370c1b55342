export { legacyHookDecode as decode } from '@exodus/bytes/encoding-lite.js';
