import { choose } from '../../engine/errors.ts';
import type { Device } from '../device.ts';
import { create2 } from './create2.ts';
import { lines } from './lines.ts';
import { mega } from './mega.ts';

/** A shipped device, as the command line or a recording names it. */
export const deviceNamed = (name: string, settings: object = {}): Device =>
  choose<(settings: never) => Device>('device', name, { lines, mega, create2 })(settings as never);
