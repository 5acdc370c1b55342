import { resolve } from 'node:path';
import type { GridMap } from '../blocks/index.ts';
import { choose } from '../engine/errors.ts';
import { type Scenario, type Settings, withSettings } from '../engine/index.ts';
import { readMap } from './maps/load.ts';
import { robots } from './robots/index.ts';

/**
 * `withSettings`, where `robot` may also be a shipped robot's name and `map` a file. A new map keeps the old start
 * and target, and whole values are set before their parts, so `map.target` applies to the new map.
 */
export function configure<S extends Scenario>(scenario: S, settings: Settings = {}): S {
  const whole = (name: string, value: unknown): unknown => {
    if (typeof value !== 'string' || name in scenario.options || name in scenario.params) return value;
    if (name === 'robot' && scenario.robot) return choose('robot', value, robots);
    if (name !== 'map' || !scenario.map) return value;
    const { start, target, cellSize } = scenario.map as GridMap;
    return readMap(resolve(value), { start, target, cellSize });
  };
  const entries = Object.entries(settings).sort(([a], [b]) => a.split('.').length - b.split('.').length);
  return withSettings(scenario, Object.fromEntries(entries.map(([name, value]) => [name, whole(name, value)])));
}
