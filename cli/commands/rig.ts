import type { Command } from 'commander';
import { loadScenario } from '../../engine/index.ts';
import { type RigOptions, rig } from '../../hw/index.ts';
import { configure } from '../../models/settings.ts';
import { tapped } from '../../view/observe.ts';
import { example, names, type RunFlags, runOptions, withLengthAndSeed } from '../options.ts';
import { type DeviceFlags, devicesFrom, withDeviceOptions } from '../rig-devices.ts';
import { describeLink, describeWiring } from '../rig-summary.ts';
import { conclude, type VerdictFlags } from '../verdict.ts';
import {
  interruption,
  plotsFor,
  reported,
  scopeOptions,
  type ViewFlags,
  view,
  withReport,
  withScope,
} from '../viewing.ts';

interface RigFlags extends RunFlags, DeviceFlags, VerdictFlags, ViewFlags {
  live?: string[];
  hold?: string;
  record?: string;
}

export function define(command: Command): void {
  withLengthAndSeed(command)
    .description('run a scenario in real time, on hardware or an emulation of it')

    .option('--out <file.csv>', 'write every tick of the logged signals')
    .option('--record <file>', 'keep the raw bytes and tick times, for run --replay; never overwrites')
    .option('--junit <file.xml>', "write the scenario's checks as JUnit XML")
    .option('--live <a,b>', 'the only sensors and actuators that go live (default: all that match)', names)
    .option('--hold <time>', 'stop when a sensor has had no value for this long (default: 500 ms; at most 5 s)');
  withScope(withReport(command, "the model against the measurements, and the ticks' lateness"));
  withDeviceOptions(command)
    .addHelpText(
      'after',
      example(
        "tickwire rig scenarios/create2-search.ts --emulate --for '5 s'",
        'tickwire rig bench.ts --port /dev/ttyACM0 --columns speed,current --record bench.rec --out bench.csv',
      ),
    )
    .action(async (file: string, flags: RigFlags) => {
      const { set, emulate, live, hold, record } = flags;
      const scenario = await loadScenario(file);
      const devices = devicesFrom(configure(scenario, set), flags);
      const [plots, runner] = [plotsFor(flags), reported(flags, rig, (view) => view.reportRig)];
      const options = tapped<RigOptions>(
        {
          ...runOptions(flags),
          ...{ devices, emulate, set, live, hold, record },
          signal: interruption(),
          onStart: (_simulation, wiring) => console.error(describeWiring(wiring).join('\n')),
        },
        plots?.taps ?? {},
      );
      const result = await (flags.watch
        ? (await view()).watchRig(scenario, { ...options, ...scopeOptions(flags) }, runner)
        : runner(scenario, options));
      conclude(file, flags, result, plots, describeLink(result));
    });
}
