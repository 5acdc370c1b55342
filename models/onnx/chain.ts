import type { Layer } from '../../blocks/neural.ts';

export type Arithmetic = 'Add' | 'Sub' | 'Mul' | 'Div';

export interface Scaling {
  readonly mean: number;
  readonly std: number;
}

/** (x − mean) / std, followed by one more operation with a constant. */
const BEFORE: Record<Arithmetic, (scaling: Scaling, by: number) => Scaling> = {
  Add: ({ mean, std }, by) => ({ mean: mean - by * std, std }),
  Sub: ({ mean, std }, by) => ({ mean: mean + by * std, std }),
  Mul: ({ mean, std }, by) => ({ mean, std: std / by }),
  Div: ({ mean, std }, by) => ({ mean, std: std * by }),
};

/** y · std + mean, likewise. */
const AFTER: typeof BEFORE = {
  Add: ({ mean, std }, by) => ({ mean: mean + by, std }),
  Sub: ({ mean, std }, by) => ({ mean: mean - by, std }),
  Mul: ({ mean, std }, by) => ({ mean: mean * by, std: std * by }),
  Div: ({ mean, std }, by) => ({ mean: mean / by, std: std / by }),
};

const unscaled = (width: number): Scaling[] => Array(width).fill({ mean: 0, std: 1 });
const fitsChannel = ({ std }: Scaling): boolean => std > 0 && std < Infinity;

/** Gathers a chain of operations into a network's shape: input scaling, layers, output scaling. */
export class Chain {
  private inputs: Scaling[];
  private readonly layers: Layer[] = [];
  /** Arithmetic since the last layer, which the next layer or the outputs will take up. */
  private pending?: Scaling[];

  constructor(width: number) {
    this.inputs = unscaled(width);
  }

  get width(): number {
    return this.layers.at(-1)?.bias.length ?? this.inputs.length;
  }

  arithmetic(operation: Arithmetic, by: readonly number[]): void {
    const applied = (rules: typeof BEFORE, scalings: Scaling[]) =>
      scalings.map((scaling, index) => rules[operation](scaling, by[index]));
    const inputs = this.layers.length === 0 && !this.pending ? applied(BEFORE, this.inputs) : undefined;
    const isBias = operation === 'Add' && !this.pending && this.layers.at(-1)?.activation === 'linear';
    if (inputs?.every(fitsChannel)) this.inputs = inputs;
    else this.pending = applied(AFTER, this.pending ?? unscaled(this.width));
    if (isBias) this.closeLayer('linear');
  }

  /** `weights` has one row a neuron. */
  product(weights: number[][]): void {
    const { pending } = this;
    this.layers.push({
      activation: 'linear',
      weights: pending ? weights.map((row) => row.map((weight, column) => weight * pending[column].std)) : weights,
      bias: weights.map((row) => pending?.reduce((sum, { mean }, column) => sum + row[column] * mean, 0) ?? 0),
    });
    this.pending = undefined;
  }

  /** Folds pending arithmetic into the last layer, or into a new one if that has its activation already. */
  closeLayer(activation: Layer['activation']): void {
    const scalings = this.pending ?? unscaled(this.width);
    this.pending = undefined;
    if (this.layers.at(-1)?.activation !== 'linear')
      this.product(scalings.map((_, row) => scalings.map((_, column) => Number(row === column))));
    const { weights, bias } = this.layers.pop() as Layer;
    this.layers.push({
      activation,
      weights: weights.map((row, index) =>
        scalings[index].std === 1 ? row : row.map((weight) => weight * scalings[index].std),
      ),
      bias: bias.map((each, index) => each * scalings[index].std + scalings[index].mean),
    });
  }

  finish(): { inputs: Scaling[]; layers: Layer[]; outputs: Scaling[] } {
    if (this.layers.length === 0 || this.pending?.every(fitsChannel) === false) this.closeLayer('linear');
    return { inputs: this.inputs, layers: this.layers, outputs: this.pending ?? unscaled(this.width) };
  }
}
