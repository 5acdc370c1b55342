import { shortNumber } from '../../engine/format.ts';
import type { Path, ScopeCommand, ScopeSetup, ScopeUpdate, TimePlot } from '../page-data.ts';
import { all, bytesOf, dataOf, one } from './dom.ts';
import { PathMap } from './path-map.ts';
import { TimePlots } from './time-plots.ts';

const POLL_MILLISECONDS = 60;
const GONE = 'The command has ended, so this page no longer changes.';

function say(selector: string, text = ''): void {
  Object.assign(one(selector), { textContent: text, hidden: text === '' });
}

let sending: Promise<unknown> = Promise.resolve();

/** Commands go one after another, so that the last value asked for is the one that stays. */
function send(command: ScopeCommand): void {
  const request = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(command) };
  sending = sending
    .then(() => fetch('command', request))
    .then((response) => response.text())
    .catch(() => GONE)
    .then((refusal) => say('#refusal', refusal));
}

/** Wires a parameter's box and slider, and returns the function that shows its value. */
function control(form: HTMLFormElement): (value: number) => void {
  const [box, slider] = all<HTMLInputElement>('input', form);
  let shown: number | undefined;
  const retune = (value: string): void => send({ param: dataOf<string>(form), value });
  form.onsubmit = (event) => {
    event.preventDefault();
    retune(box.value);
    box.blur();
    shown = undefined;
  };
  if (slider) slider.oninput = () => retune(slider.value);
  return (value) => {
    if (value === shown || document.activeElement === box) return;
    box.value = shortNumber((shown = value));
    if (!slider || slider.matches(':active')) return;
    if (!slider.max || value < Number(slider.min) || value > Number(slider.max)) {
      const reach = 2 * value || 1;
      const step = 10 ** Math.floor(Math.log10(Math.abs(reach)) - 2);
      Object.assign(slider, { min: Math.min(0, reach), max: Math.max(0, reach), step });
    }
    slider.value = `${value}`;
  };
}

/** Follows a live run. The page asks for rows when it is ready for them, so it can be as slow as it likes. */
export async function showScope({ load, tickSeconds, width, mostRows }: ScopeSetup): Promise<void> {
  const plots = new TimePlots(tickSeconds);
  const drawn = all('.time-plot').map((figure) => {
    const spec = dataOf<TimePlot>(figure);
    return { lines: spec.lines, plot: plots.add(figure, spec, [[], ...spec.lines.map(() => [])]) };
  });
  const maps = all('.path')
    .map((figure) => ({ ...dataOf<Path>(figure), figure }))
    .map(({ figure, floor, columns = [0, 0] }) => ({ map: new PathMap(figure, floor), columns }));
  const controls = all<HTMLFormElement>('form.param').map(control);
  const [span, hold, [speed]] = [one<HTMLSelectElement>('#span'), one('#hold'), all<HTMLSelectElement>('#speed')];
  let [run, nextTick, rows, isHeld] = [-1, 0, new Float64Array(), false];

  const draw = (): void => {
    const kept = rows.length / width;
    const length = Math.min(mostRows, Math.ceil(Number(span.value) / tickSeconds) + 1);
    const count = Math.min(kept, length);
    const times = Array.from({ length: count }, (_, row) => (nextTick - count + row) * tickSeconds);
    for (const { lines, plot } of drawn) {
      const columns = lines.map(({ column = 0 }) =>
        times
          .map((_, row) => rows[(kept - count + row) * width + column])
          .map((value) => (Number.isFinite(value) ? value : null)),
      );
      plot.setData([times, ...columns], false);
    }
    const from = times[0] ?? 0;
    plots.setWhole(from, from + ((length < mostRows ? length : count) - 1) * tickSeconds);
    for (const { map, columns } of maps) {
      const points = Float32Array.from({ length: 2 * kept }, (_, at) => rows[(at >> 1) * width + columns[at & 1]]);
      map.show(points, kept - 1, (nextTick - 1) * tickSeconds);
    }
  };
  span.onchange = () => {
    plots.zoom(undefined);
    draw();
  };
  hold.onclick = () => {
    hold.ariaPressed = `${(isHeld = !isHeld)}`;
    draw();
  };
  if (speed) speed.onchange = () => send({ speed: Number(speed.value) });
  for (const button of all('#restart')) button.onclick = () => send({ restart: true });

  const take = (update: ScopeUpdate): void => {
    const fresh = new Float64Array(bytesOf(update.rows));
    const isNewRun = update.run !== run;
    const older =
      isNewRun || update.firstTick !== nextTick
        ? rows.subarray(0, 0)
        : rows.subarray(Math.max(0, rows.length + fresh.length - mostRows * width));
    rows = new Float64Array(older.length + fresh.length);
    rows.set(older);
    rows.set(fresh, older.length);
    [run, nextTick] = [update.run, update.firstTick + fresh.length / width];
    if (isNewRun) plots.zoom(undefined);
    // A zoomed plot stands still, so that it can be read.
    if (!isHeld && !plots.isZoomed && (isNewRun || fresh.length > 0)) draw();
    for (const [index, show] of controls.entries()) show(update.params[index]);
    if (speed && document.activeElement !== speed) {
      speed.value = `${update.speed}`;
      if (speed.value === '' && update.speed) speed.add(new Option(`${update.speed}× real time`, `${update.speed}`));
    }
    Object.assign(one('.verdict'), { textContent: update.state, className: `verdict ${update.state}` });
    say('.summary', update.message || `Tick ${Math.max(0, nextTick - 1).toLocaleString('en')}`);
    say('#problem', update.problem);
  };

  for (;;) {
    const update: ScopeUpdate | undefined = await fetch(`rows?run=${run}&from=${nextTick}`)
      .then((response) => response.json())
      .catch(() => undefined);
    if (!update) break;
    if (update.load !== load) return location.reload();
    take(update);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
  Object.assign(one('.verdict'), { textContent: 'closed', className: 'verdict ended' });
  say('#problem', GONE);
  for (const input of all<HTMLInputElement>('form input, #speed, #restart')) input.disabled = true;
}
