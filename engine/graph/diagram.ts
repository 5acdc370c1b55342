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
  readonly site?: Site;
  /** Set on the blocks that the engine itself gives a meaning. */
  role?: 'parameter' | 'sensor' | 'actuator' | 'stop' | 'fail' | 'log' | 'feedback';
  /** Set on a check, whose one state is a `STANDING`. `problem` says how a failure reads. */
  check?: { name: string; problem: string };
  /** A signal used as a setting has no port name. */
  readonly inputs: { port: string; from: Source }[];
  readonly outputs: { port: string; width: number; units: readonly (string | undefined)[] }[];
}

/** The state of a check. A number above 0 is the tick before which its condition must hold. */
export const STANDING = { untested: 0, held: -1, met: -2, broken: -3 } as const;

/** Why a run stopped, when a check failed. */
export const checkFailure = (name: string): string => `check failed: ${name}`;
