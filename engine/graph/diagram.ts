import type { Site } from '../places.ts';

/** Where a wire starts. */
export interface Source {
  readonly block: BlockInfo;
  /** Empty for a block's only output. */
  readonly port: string;
}

/** One placed block, for messages and drawings. */
export interface BlockInfo {
  /** What it is: `Unit Delay`. */
  readonly kind: string;
  /** Unique among its siblings: `Unit Delay 2`. */
  readonly name: string;
  /** The subsystems around it, outermost first. */
  readonly within: readonly string[];
  readonly path: string;
  readonly site: Site;
  /** Set on the blocks that the engine itself gives a meaning. */
  role?: 'parameter' | 'sensor' | 'actuator' | 'stop' | 'fail' | 'log' | 'feedback';
  /** A signal used as a setting has no port name. */
  readonly inputs: { port: string; from: Source }[];
  readonly outputs: { port: string; width: number; units: readonly (string | undefined)[] }[];
}
