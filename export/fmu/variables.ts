import { columnsOf } from '../../engine/compile/program.ts';
import type { Group, Model } from '../model.ts';
import { Namer, visible } from '../names.ts';

/** One real number of an FMU. Its place in the list is its value reference. */
export interface Scalar {
  /** Its name in the FMU, and that in the scenario. They differ where two would be alike. */
  readonly name: string;
  readonly original: string;
  readonly group: Group;
  /** Its place in the C struct. */
  readonly member: string;
  readonly slot: number;
  readonly unit?: string;
  readonly start?: number;
}

/** An FMU has one set of names for all three groups, and on a clash the earlier group keeps its own. */
const SUFFIXES = { inputs: 'in', params: 'param', outputs: 'out' } as const;

/** Inputs, then parameters, then outputs, and a name that is left for the seed. */
export function scalarsOf(model: Model): { scalars: Scalar[]; seedName: string } {
  // Importers keep this name for their own clock.
  const namer = new Namer(['time']);
  const scalars = (Object.keys(SUFFIXES) as Group[]).flatMap((group) =>
    model[group].flatMap((variable) =>
      columnsOf([variable]).map((original, index) => ({
        name: namer.take(visible(original), `${visible(original)}_${SUFFIXES[group]}`),
        original,
        group,
        member: `${group}.${variable.member}${variable.units.length > 1 ? `[${index}]` : ''}`,
        slot: variable.slot + index,
        unit: variable.units[index],
        start: variable.start[index],
      })),
    ),
  );
  return { scalars, seedName: namer.take('seed') };
}
