import { extname } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Cell, type GridMap, type Policy, qLearning, type Robot } from '../../blocks/index.ts';
import { refuseUnwritable, writeWhole } from '../../engine/files.ts';
import { InputError } from '../../engine/index.ts';
import { loadDefaultExport } from '../../engine/load.ts';
import { budget, grid, heatMapSvg, predictBudget } from '../../models/index.ts';
import { readMap } from '../../models/maps/load.ts';
import { describeBudget, describePrediction } from '../budget-summary.ts';
import { example, numberArgument } from '../options.ts';
import { EXIT, print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { withPage } from '../viewing.ts';

interface BudgetFlags {
  grid?: number;
  map?: string;
  obstacles?: number;
  start?: Cell;
  target?: Cell;
  cellSize?: string;
  policy?: string;
  episodes?: number;
  confidence?: number;
  charge?: string;
  robot?: string;
  floor?: string;
  speed?: string;
  tick?: string;
  runs?: number;
  seed?: number;
  svg?: string;
  report?: string;
  json?: boolean;
}

function cellArgument(text: string): Cell {
  const [, x, y] = /^[\s([]*(-?\d+)\s*,\s*(-?\d+)[\s)\]]*$/.exec(text) ?? [];
  if (!x) throw new InvalidArgumentError('Write it as X,Y: the column and the row, counted from 0.');
  return [Number(x), Number(y)];
}

/** A name is passed on as it is, and a source file gives its default export. */
const nameOrFile = async <T>(text: string | undefined): Promise<T | string | undefined> =>
  text && /^\.[cm]?[jt]s$/.test(extname(text)) ? (((await loadDefaultExport(text)).value ?? {}) as T) : text;

function mapFrom({ grid: size, map, start, target, cellSize }: BudgetFlags): GridMap {
  if (map !== undefined) return readMap(map, { start, target, cellSize });
  if (size === undefined) throw new InputError('Say where the search is, with --grid N or --map FILE.');
  return grid({ size, start, target, cellSize });
}

async function policyFrom({ policy, episodes }: BudgetFlags): Promise<Policy | string | undefined> {
  if (episodes === undefined) return nameOrFile<Policy>(policy);
  if (policy !== 'q-learning') throw new InputError('--episodes is only for --policy q-learning.');
  return qLearning({ episodes });
}

async function resultFor(flags: BudgetFlags) {
  const { grid: size, obstacles, start = [0, 0], target, cellSize, floor, speed, tick, confidence, charge } = flags;
  const asked = { robot: await nameOrFile<Robot>(flags.robot), floor, speed, tick, confidence, charge };
  if (obstacles !== undefined) {
    if (size === undefined) throw new InputError('--obstacles needs the size of the grid: add --grid N.');
    if (String(start) !== '0,0') throw new InputError('The predictors were trained on searches that start at 0,0.');
    return predictBudget({ ...asked, size, obstacles, target, cellSize, policy: flags.policy });
  }
  const [map, policy] = [mapFrom(flags), await policyFrom(flags)];
  if (flags.svg && map.target) throw new InputError('This map marks a target, and a heat map is for an unknown one.');
  if (flags.svg) refuseUnwritable(flags.svg);
  const result = await withProgress('', async (onProgress) => {
    const { report, runs, seed } = flags;
    const options = { ...asked, map, policy, runs, seed, onProgress };
    return report === undefined ? budget(options) : withPage((view) => view.reportBudget({ ...options, report }));
  });
  if (flags.svg && result.heatMap) writeWhole(flags.svg, heatMapSvg(result.heatMap));
  return result;
}

export function define(command: Command): void {
  command
    .description('find the steps, time and charge that are enough for a search')
    .addOption(new Option('--grid <n>', 'an open square grid').argParser(numberArgument).conflicts('map'))
    .option('--map <file>', 'a ROS map (.yaml), a MovingAI map or an ASCII drawing')
    .addOption(
      new Option('--obstacles <k>', "with --grid: only their number is known, so use the paper's predictor, at 0.95")
        .argParser(numberArgument)
        .conflicts(['map', 'episodes', 'runs', 'seed', 'svg']),
    )
    .option('--start <x,y>', "the robot's cell (default: the map's own, or 0,0)", cellArgument)
    .option('--target <x,y>', 'without one, the target may be anywhere', cellArgument)
    .option('--cell-size <length>', "the length of a step (default: '0.4 m')")
    .option('--policy <name>', 'random-walk (default), no-step-back, depth-first, q-learning, or a file with your own')
    .option('--episodes <n>', 'searches for q-learning to rehearse first (default: 0)', numberArgument)
    .option('--confidence <share>', 'the share of searches to cover (default: 0.99)', numberArgument)
    .option('--charge <charge>', "the charge at hand, such as '300 mAh': exits with 3 if it is not enough")
    .option('--robot <name>', 'create2 (default), rover, or a file with your own')
    .option('--floor <name>', "one of the robot's floors (default: its first)")
    .option('--speed <speed>', "the commanded speed (default: the robot's)")
    .option('--tick <time>', "the controller's sample time (default: '26 ms')")
    .option('--runs <n>', 'simulate this many searches', numberArgument)
    .option('--seed <n>', 'the seed of the first simulated search (default: 0)', numberArgument)
    .addOption(new Option('--svg <file.svg>', 'write the heat map').conflicts('target'))
    .addOption(
      new Option('--report <file.html>', 'write a page with the heat map and the chance of finishing').conflicts(
        'obstacles',
      ),
    )
    .option('--json', 'print one JSON object')
    .addHelpText(
      'after',
      example(
        "tickwire budget --grid 6 --target 5,5 --charge '600 mAh'",
        'tickwire budget --map depot.yaml --policy depth-first --svg depot.svg',
      ),
    )
    .action(async (flags: BudgetFlags) => {
      const result = await resultFor(flags);
      print(flags.json, result, () =>
        result.method === 'predicted' ? describePrediction(result) : describeBudget(result),
      );
      if (result.go === false) process.exitCode = EXIT.notEnoughCharge;
    });
}
