import { map, Subject, scan, share, zip } from 'rxjs';
import type { Network } from 'tickwire/blocks';

const DT = 0.026;
const braces = (values: readonly unknown[]): string => JSON.stringify(values).replaceAll('[', '{').replaceAll(']', '}');

/** The loop as an engineer, or Simulink Coder, would write it: one run at a time, with libm. */
export function loopInC({ inputs, layers, outputs }: Network, runs: number, ticks: number): string {
  const activate = { logsig: '1 / (1 + exp(-sum))', tansig: 'tanh(sum)', relu: 'fmax(sum, 0)', linear: 'sum' };
  const layerCode = layers.map(
    ({ weights, bias, activation }, index) => `
      static const double w${index}[][${weights[0].length}] = ${braces(weights)}, b${index}[] = ${braces(bias)};
      double x${index + 1}[${bias.length}];
      for (int row = 0; row < ${bias.length}; row++) {
        double sum = b${index}[row];
        for (int column = 0; column < ${weights[0].length}; column++) sum += w${index}[row][column] * x${index}[column];
        x${index + 1}[row] = ${activate[activation]};
      }`,
  );
  return `#include <math.h>
#include <stdio.h>
#include <time.h>
static const double mean[] = ${braces(outputs.map(({ mean }) => mean))}, std[] = ${braces(outputs.map(({ std }) => std))};
double totals[${runs}][${outputs.length}];
int main(void) {
  double best = 1e9;
  for (int attempt = 0; attempt < 5; attempt++) {
    clock_t start = clock();
    for (int run = 0; run < ${runs}; run++) {
      double target = 0.3 + 0.3 * run / ${runs}, speed = 0, integral = 0, total[${outputs.length}] = {0};
      for (int tick = 1; tick < ${ticks}; tick++) {
        double error = target - speed, command = 2 * error + integral;
        command = command > 1 ? 1 : command < -1 ? -1 : command;
        double x0[] = {(command - ${inputs[0].mean}) / ${inputs[0].std}, (speed - ${inputs[1].mean}) / ${inputs[1].std}};
        ${layerCode.join('')}
        for (int i = 0; i < ${outputs.length}; i++) total[i] += ${DT} * (x${layers.length}[i] * std[i] + mean[i]);
        integral += 0.5 * ${DT} * error;
        speed += ${DT} * (command - speed);
      }
      for (int i = 0; i < ${outputs.length}; i++) totals[run][i] = total[i];
    }
    best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
  }
  printf("{\\"rate\\": %f, \\"total\\": %.17g}", ${runs}.0 * ${ticks} / best, totals[0][0]);
}`;
}

/** The same blocks wired by hand: one stream a wire, vectors as arrays, and `zip` where wires meet. */
export function loopInRxjs({ inputs, layers, outputs }: Network, ticks: number): number {
  const activate = {
    logsig: (x) => 1 / (1 + Math.exp(-x)),
    tansig: Math.tanh,
    relu: (x) => Math.max(x, 0),
    linear: (x) => x,
  };
  // Each forward integrator is a Subject that plays back, on the next tick, what its scan last gave.
  const [target, speed, integral] = [new Subject<number>(), new Subject<number>(), new Subject<number>()];
  const next = { speed: 0, integral: 0, totals: [0] };
  const error = zip(target, speed).pipe(
    map(([a, b]) => a - b),
    share(),
  );
  const command = zip(error.pipe(map((e) => 2 * e)), integral).pipe(
    map(([a, b]) => a + b),
    map((u) => Math.min(1, Math.max(-1, u))),
    share(),
  );
  error.pipe(scan((x, e) => x + 0.5 * DT * e, 0)).subscribe((x) => (next.integral = x));
  zip(command, speed)
    .pipe(
      map(([a, b]) => a - b),
      scan((x, u) => x + DT * u, 0),
    )
    .subscribe((x) => (next.speed = x));
  let values = zip(command, speed).pipe(map((x) => x.map((value, i) => (value - inputs[i].mean) / inputs[i].std)));
  for (const { weights, bias, activation } of layers) {
    values = values.pipe(
      map((x) =>
        weights.map((row, i) => activate[activation](row.reduce((sum, weight, j) => sum + weight * x[j], bias[i]))),
      ),
    );
  }
  values
    .pipe(
      map((y) => y.map((value, i) => value * outputs[i].std + outputs[i].mean)),
      scan(
        (totals, y) => totals.map((x, i) => x + DT * y[i]),
        outputs.map(() => 0),
      ),
    )
    .subscribe((totals) => (next.totals = totals));
  for (let tick = 1; tick < ticks; tick++) {
    const { speed: speedNow, integral: integralNow } = next;
    target.next(0.3);
    integral.next(integralNow);
    speed.next(speedNow);
  }
  return next.totals[0];
}
