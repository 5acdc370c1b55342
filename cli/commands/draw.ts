import type { Command } from 'commander';
import { loadScenario } from '../../engine/index.ts';
import { configure } from '../../models/settings.ts';
import { type DrawOptions, draw, formatOf } from '../../view/diagram/draw.ts';
import { example, numberArgument, type ScenarioFlags, withScenario } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withScenario(command)
    .description("draw a scenario's block diagram")
    .option('--out <file>', 'write to a .svg or .mmd file (default: standard output)')
    .option('--format <name>', "svg or mermaid (default: by the file's ending, else svg)")
    .option('--depth <n>', 'levels of subsystems to open (default: as many as stay readable)', numberArgument)
    .addHelpText(
      'after',
      example('tickwire draw cruise.ts --out cruise.svg', 'tickwire draw cruise.ts --format mermaid'),
    )
    .action(async (file: string, flags: ScenarioFlags & DrawOptions) => {
      const [format, { out, depth }] = [formatOf(flags), flags];
      const drawing = draw(configure(await loadScenario(file), flags.set), { format, out, depth });
      print(flags.json, out ? { format, out } : { format, drawing }, () => [out ? `Wrote ${out}.` : drawing.trimEnd()]);
    });
}
