import { InputError } from '../../engine/errors.ts';
import type { Scenario } from '../../engine/index.ts';
import { paramValue, withSettings } from '../../engine/settings.ts';
import { parseNumber } from '../../engine/units.ts';
import { isContinuous, levelsOf } from '../design.ts';
import { type Choices, isParam, isRange, paramUnit, Span } from '../range.ts';
import { distinct, labelsOf } from '../variants.ts';

/** A name that a search may change. Its setting is a parameter's number, or else an index into `levels`. */
export interface Variable {
  readonly name: string;
  /** A parameter's place in a case. */
  readonly place?: number;
  readonly levels?: readonly unknown[];
  readonly isCategory: boolean;
  /** The gene of the scenario's own value, or the middle. */
  readonly start: number;
  /** What tells this variable from another, for resuming. */
  readonly identity: unknown;
  settingAt(gene: number): number;
  /** A setting as results give it. */
  show(setting: number): number | string;
}

function continuous(scenario: Scenario, name: string, span: Span): Omit<Variable, 'name' | 'place'> {
  if (!(span.from < span.to)) throw new InputError(`The range for "${name}" must go from a lower end to a higher one.`);
  const own = span.shareOf(paramValue(name, scenario.params[name], paramUnit(scenario, name)));
  return {
    isCategory: false,
    start: own >= 0 && own <= 1 ? own : 0.5,
    identity: span,
    settingAt: (gene) => Math.min(span.to, span.at(gene)),
    show: (setting) => setting,
  };
}

export function variableOf(scenario: Scenario, name: string, choices: Choices): Variable {
  const place = isParam(scenario, name) ? 1 + Object.keys(scenario.params).indexOf(name) : undefined;
  if (isContinuous(name, choices)) {
    if (place) return { name, place, ...continuous(scenario, name, new Span(scenario, name, choices)) };
    // This refuses a misspelt name with the right one.
    withSettings(scenario, { [name]: choices.from });
    throw new InputError(
      `"${name}" shapes the diagram, so each value of it is compiled apart. Give its range a count, as in from:to:16, or make it a param.`,
    );
  }
  const { levels } = distinct(levelsOf(scenario, name, choices));
  const labels = place ? [] : labelsOf(name, levels);
  const indexAt = (gene: number): number => Math.min(levels.length - 1, Math.floor(gene * levels.length));
  return {
    name,
    place,
    levels,
    isCategory: !place && !isRange(name, choices),
    start: 0.5,
    identity: place ? levels : labels,
    settingAt: place ? (gene) => levels[indexAt(gene)] as number : indexAt,
    show: (setting) => (place ? setting : (parseNumber(labels[setting]) ?? labels[setting])),
  };
}
