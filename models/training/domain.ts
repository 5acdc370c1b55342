import type { Band, Channel } from '../../blocks/neural.ts';
import { type Column, channelOf, isConstant, normalised } from './data.ts';

/** An input gets a band when the earlier ones leave less than this share of its standard deviation unexplained. */
const RELATED = 0.7;
/** Below this share, its effect cannot be told from theirs. */
const INSEPARABLE = 0.05;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let row = 0; row < a.length; row++) sum += a[row] * b[row];
  return sum;
}

function rangeOf(values: ArrayLike<number>): { min: number; max: number } {
  let [min, max] = [Infinity, -Infinity];
  for (let row = 0; row < values.length; row++) {
    min = Math.min(min, values[row]);
    max = Math.max(max, values[row]);
  }
  return { min, max };
}

/** What is left of a normalised input once the earlier ones are regressed out, as a sum over all inputs. */
interface Residual {
  readonly values: Float64Array;
  readonly terms: Float64Array;
  /** Its standard deviation. */
  readonly share: number;
}

/** Gram-Schmidt. */
function residualsOf(columns: readonly Column[]): Residual[] {
  const residuals: Residual[] = [];
  for (const [index, column] of columns.entries()) {
    const [values, terms] = [normalised(column), new Float64Array(columns.length).fill(1, index, index + 1)];
    for (const earlier of residuals.filter(({ share }) => share > INSEPARABLE)) {
      const slope = dot(values, earlier.values) / dot(earlier.values, earlier.values);
      for (let row = 0; row < values.length; row++) values[row] -= slope * earlier.values[row];
      for (let term = 0; term < index; term++) terms[term] -= slope * earlier.terms[term];
    }
    residuals.push({ values, terms, share: Math.sqrt(dot(values, values) / (values.length - 1)) });
  }
  return residuals;
}

function bandOf(channels: readonly Channel[], index: number, { values, terms }: Residual, margin: number): Band {
  const { mean, std } = channels[index];
  const weights = channels.slice(0, index).map((earlier, term) => (-terms[term] * std) / earlier.std);
  const centre = weights.reduce((rest, weight, term) => rest - weight * channels[term].mean, mean);
  const { min, max } = rangeOf(values);
  const slack = Math.max(margin * Math.max(max - min, 1), 1e-9);
  return { weights, min: centre + (min - slack) * std, max: centre + (max + slack) * std };
}

/** The inputs' scaling and domain: each range, widened at both ends by the share `margin`, and the bands. */
export function describeInputs(columns: readonly Column[], margin: number): { inputs: Channel[]; warnings: string[] } {
  const [channels, warnings] = [columns.map(channelOf), [] as string[]];
  const inputs = residualsOf(columns).map((residual, index): Channel => {
    const { name, values } = columns[index];
    const { min, max } = rangeOf(values);
    const slack = margin * (max - min || Math.abs(max));
    const ranged = { ...channels[index], min: min - slack, max: max + slack };
    if (isConstant(values)) {
      warnings.push(
        `"${name}" is ${min} in every row, so the network cannot learn its effect, and refuses other values.`,
      );
      return ranged;
    }
    if (residual.share < INSEPARABLE) {
      const partners = columns.filter((_, term) => term < index && Math.abs(residual.terms[term]) > INSEPARABLE);
      warnings.push(
        `The inputs ${partners.map((each) => `"${each.name}"`).join(', ')} and "${name}" move together, as on one ramp, so their effects cannot be told apart. ` +
          'The network refuses points off that line. Add logs in which they vary separately, or drop one of them.',
      );
    }
    return residual.share < RELATED ? { ...ranged, band: bandOf(channels, index, residual, margin) } : ranged;
  });
  return { inputs, warnings };
}
