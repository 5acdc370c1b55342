// What a page's parts carry for the browser code. Long arrays travel as the base64 of a typed array.

export interface Line {
  readonly label: string;
  /** Drawn broken, as a model beside its measurement. */
  readonly dashed?: boolean;
  /** A place in the palette. Default: the line's own place in its plot. */
  readonly colour?: number;
}

export interface Samples {
  /** Uint32: each sample's ticks after the one before. */
  readonly gaps: string;
  /** Float64. */
  readonly values: string;
}

/** One plot against time. The live scope gives each line a column of its rows, in place of samples. */
export interface TimePlot {
  readonly lines: readonly (Line & { readonly samples?: Samples; readonly column?: number })[];
}

export interface Timeline {
  readonly tickSeconds: number;
  readonly firstTick: number;
  readonly lastTick: number;
}

export interface Floor {
  readonly width: number;
  readonly height: number;
  readonly cellSize: number;
  /** One bit a pixel, set where it is blocked. A large map has `shrink` cells to a pixel, each way. */
  readonly blocked: string;
  readonly shrink: number;
  readonly start: readonly [number, number];
  readonly target?: readonly [number, number];
}

export interface Path {
  readonly floor?: Floor;
  /** Float32 x and y in metres, every `stride` ticks and on the last. */
  readonly points?: string;
  readonly stride?: number;
  /** In the live scope, the columns of x and y. */
  readonly columns?: readonly [number, number];
}

export interface Axis {
  readonly label: string;
  readonly log?: boolean;
  /** Names for 0, 1, 2 … */
  readonly categories?: readonly string[];
  /** Whether only whole numbers make sense. */
  readonly whole?: boolean;
}

export interface Series extends Line {
  /** A `band` lies between `low` and `y`. A `share` is a percentage, on an axis of its own. */
  readonly kind: 'line' | 'marked line' | 'steps' | 'points' | 'bars' | 'band' | 'share';
  readonly x: readonly number[];
  readonly y: readonly number[];
  readonly low?: readonly number[];
}

export interface Chart {
  readonly x: Axis;
  readonly y: Axis;
  readonly series: readonly Series[];
}

/** What the live scope's page shows besides its rows. */
export interface ScopeStatus {
  /** Counts loads of the scenario. A page of an earlier load fetches itself again. */
  readonly load: number;
  readonly run: number;
  readonly state: 'running' | 'ended' | 'failed';
  readonly message: string;
  /** Why the saved file could not be used. */
  readonly problem?: string;
  readonly params: readonly number[];
  readonly speed?: number;
}

export interface ScopeUpdate extends ScopeStatus {
  readonly firstTick: number;
  /** Float64, row by row. */
  readonly rows: string;
}

export type ScopeCommand = { param: string; value: string } | { speed: number } | { restart: true };

export interface ScopeSetup {
  readonly load: number;
  readonly tickSeconds: number;
  readonly width: number;
  readonly mostRows: number;
}
