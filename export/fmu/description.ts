import { indent } from '../../engine/backends/emit.ts';
import type { Program } from '../../engine/compile/program.ts';
import { xmlText } from '../../engine/format.ts';
import { tickClock } from '../../engine/time.ts';
import { inBaseUnits } from '../../engine/units.ts';
import { version } from '../../package.json';
import type { Group, Model } from '../model.ts';
import { visible } from '../names.ts';
import { type Scalar, scalarsOf } from './variables.ts';

type Attributes = Record<string, string | number | boolean | undefined>;

const ROLES: Record<Group, Attributes> = {
  inputs: { causality: 'input', variability: 'continuous' },
  params: { causality: 'parameter', variability: 'tunable', initial: 'exact' },
  outputs: { causality: 'output', variability: 'discrete', initial: 'calculated' },
};

function spelled(value: string | number | boolean): string {
  if (typeof value === 'string') return xmlText(visible(value));
  return Object.is(value, -0) ? '-0' : String(value).replace('Infinity', 'INF');
}

function element(tag: string, attributes: Attributes, children: string[] = []): string[] {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${spelled(value)}"`,
  );
  const opening = `<${tag}${pairs.join('')}`;
  return children.length > 0 ? [`${opening}>`, ...indent(children), `</${tag}>`] : [`${opening}/>`];
}

/** The schema allows no empty list. */
const list = (tag: string, items: string[][]): string[] => (items.length > 0 ? element(tag, {}, items.flat()) : []);

function unitElement(name: string): string[] {
  // mathjs spells 1/s as /s.
  const base = inBaseUnits(name.replace(/^1\s*\//, '/'));
  if (!base) return element('Unit', { name });
  const { powers, factor, offset } = base;
  if (!powers.every(([, power]) => Number.isInteger(power))) return element('Unit', { name });
  const scaling = { factor: factor === 1 ? undefined : factor, offset: offset || undefined };
  return element('Unit', { name }, element('BaseUnit', { ...Object.fromEntries(powers), ...scaling }));
}

/** For a slot of output, the inputs that reach it within a tick, counted from 1. Importers find loops by these. */
function feedthrough({ nodes, results, stateSize }: Program, inputs: readonly Scalar[]): (slot: number) => number[] {
  const bits = new Map(inputs.map(({ slot }, index) => [slot, 1n << BigInt(index)]));
  const reach: bigint[] = [];
  for (const { op, args, imm } of nodes)
    reach.push(op === 'input' ? (bits.get(imm[0]) as bigint) : args.reduce((all, arg) => all | reach[arg], 0n));
  return (slot) =>
    [...reach[results[slot - stateSize].value].toString(2)]
      .reverse()
      .flatMap((bit, index) => (bit === '1' ? index + 1 : []));
}

/** The FMU's `modelDescription.xml`. */
export function descriptionOf(model: Model, guid: string, sourceFiles: readonly string[]): string {
  const { name, program, ticks, seed } = model;
  const { scalars, seedName } = scalarsOf(model);
  const secondsAt = tickClock(program.tickNs);
  const inputsOf = feedthrough(
    program,
    scalars.filter(({ group }) => group === 'inputs'),
  );
  const outputs = scalars.flatMap(({ group, slot }, place) => (group === 'outputs' ? { slot, index: place + 1 } : []));
  const reals = scalars.map(({ name, original, group, unit, start }, valueReference) =>
    element(
      'ScalarVariable',
      { name, valueReference, description: name === original ? undefined : original, ...ROLES[group] },
      element('Real', { unit: unit || undefined, start }),
    ),
  );
  const seedVariable = element(
    'ScalarVariable',
    { name: seedName, valueReference: 0, description: 'For random numbers', ...ROLES.params, variability: 'fixed' },
    element('Integer', { start: seed | 0 }),
  );
  const abilities = {
    modelIdentifier: name,
    canHandleVariableCommunicationStepSize: true,
    canNotUseMemoryManagementFunctions: true,
    canGetAndSetFMUstate: true,
    canSerializeFMUstate: true,
  };
  const files = sourceFiles.map((file) => element('File', { name: file }));
  const units = new Set(scalars.flatMap(({ unit }) => unit || []));
  const about = { fmiVersion: '2.0', modelName: name, guid, generationTool: `Tickwire ${version}` };
  const root = element('fmiModelDescription', { ...about, variableNamingConvention: 'flat' }, [
    ...element('CoSimulation', abilities, list('SourceFiles', files)),
    ...list('UnitDefinitions', [...units].map(unitElement)),
    ...list('LogCategories', [element('Category', { name: 'logAll' })]),
    // An importer samples at the stop time too, so that is the time of the last tick.
    ...element('DefaultExperiment', {
      startTime: 0,
      stopTime: ticks && secondsAt(Math.max(ticks - 1, 1)),
      stepSize: secondsAt(1),
    }),
    ...list('ModelVariables', [...reals, seedVariable]),
    ...element('ModelStructure', {}, [
      ...list(
        'Outputs',
        outputs.map(({ slot, index }) => element('Unknown', { index, dependencies: inputsOf(slot).join(' ') })),
      ),
      ...list(
        'InitialUnknowns',
        outputs.map(({ index }) => element('Unknown', { index })),
      ),
    ]),
  ]);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root.join('\n')}\n`;
}
