import { checkSettings } from '../engine/errors.ts';
import { blockError, defineBlock, type Input, op, type Quantity, type Signal } from '../engine/index.ts';

export interface BatterySpec {
  /** A charge with its unit, such as `'2600 mAh'`, or a signal in mAh. */
  readonly capacity: string | Signal;
  /** The open-circuit voltage. Without it, `voltage` and `energy` are 0. */
  readonly voltage?: Quantity | Signal;
  /** The internal resistance. Default 0. */
  readonly resistance?: Quantity | Signal;
  /** The state of charge at the start, from 0 to 1. Default 1. */
  readonly initial?: Input;
}

const COULOMBS_PER_MAH = 3.6;

/**
 * Integrates a current in A, positive while discharging: `used` (mAh) = x, x⁺ = x + T·u / 3.6. Also gives the
 * `stateOfCharge`, the terminal `voltage` V − R·u, the `energy` delivered (J), and `empty`, which is 1 once no charge is left.
 */
export function battery(options: BatterySpec) {
  checkSettings('Battery', options, 'capacity voltage resistance initial');
  const { capacity, voltage = 0, resistance = 0, initial = 1 } = options;
  return defineBlock('Battery', {
    state: { used: 0, energy: 0 },
    output(input, { used, energy }) {
      if (typeof capacity === 'string' && !(Number.parseFloat(capacity) > 0))
        throw blockError(`needs a capacity above 0, such as '2600 mAh', not "${capacity}".`);
      const current = op.expectUnit(input, 'A', 'a current');
      const full = op.quantity(capacity, 'mAh', 'capacity');
      return {
        used: op.withUnit(used, 'mAh'),
        stateOfCharge: op.sub(initial, op.div(used, full)),
        voltage: op.sub(
          op.quantity(voltage, 'V', 'voltage'),
          op.mul(op.quantity(resistance, 'ohm', 'resistance'), current),
        ),
        energy: op.withUnit(energy, 'J'),
        empty: op.ge(used, op.mul(full, initial)),
      };
    },
    update: (current, { used, energy }, { dt, output }) => ({
      used: op.add(used, op.mul(current, dt / COULOMBS_PER_MAH)),
      energy: op.add(energy, op.mul(output.voltage, current, dt)),
    }),
  });
}
