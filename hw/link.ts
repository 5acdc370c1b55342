import type { Observable } from 'rxjs';

export interface Arrival {
  /** When the bytes came, on the rig's clock. */
  readonly at: number;
  readonly bytes: Uint8Array;
}

/** What a link must send of its own accord. */
export interface Failsafe {
  /** Sent when commands have stopped for `patience` milliseconds, and on closing. */
  readonly halt: Uint8Array;
  /** Sent last of all. */
  readonly release: Uint8Array;
  readonly patience: number;
}

/** An open wire to one device. */
export interface Link {
  readonly name: string;
  /** Errors when the wire is lost. */
  readonly received: Observable<Arrival>;
  /** For a link that queues its input: emits once all that had arrived before the subscription has been `received`. */
  readonly caughtUp?: Observable<unknown>;
  /** Called before the first byte is sent. Until then the link sends nothing, even on closing. */
  guard(failsafe: Failsafe): void;
  write(bytes: Uint8Array): void;
  /** Sends a drive command, in place of any that still waits. */
  command(bytes: Uint8Array): void;
  /** Stops the motors, then closes. Resolves to whether the stop could be sent. */
  close(): Promise<boolean>;
}
