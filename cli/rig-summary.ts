import { count } from '../engine/format.ts';
import type { RigResult, Wiring } from '../hw/index.ts';

const list = (names: readonly string[]): string => names.join(', ') || 'none';

export const describeWiring = ({ live, simulated, unmatched }: Wiring): string[] => [
  `Live: ${list(live)}. Simulated: ${list(simulated)}.`,
  ...(unmatched.length > 0 ? [`Channels that match no sensor: ${list(unmatched)}.`] : []),
];

export const describeLink = ({
  late,
  stale,
  badFrames,
  lateness: { median, p99, max },
  modelFault,
}: RigResult): string[] => [
  '',
  `${count(late, 'late tick')}, ${count(stale, 'stale tick')}, ${count(badFrames, 'bad frame')}.`,
  `Lateness: median ${median.toFixed(2)} ms, 99th percentile ${p99.toFixed(2)} ms, at most ${max.toFixed(2)} ms.`,
  ...(modelFault ? [`The report's model stopped, and the run went on. ${modelFault.message}`] : []),
];
