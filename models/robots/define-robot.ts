import type { BatterySpec } from '../../blocks/battery.ts';
import { derivationIn, inputCalled } from '../../blocks/derived-inputs.ts';
import { chooseLoosely, looseName } from '../../blocks/names.ts';
import type { DomainPolicy } from '../../blocks/network-domain.ts';
import { type Channel, type Network, network } from '../../blocks/neural.ts';
import type { Drivetrain, Robot } from '../../blocks/robot/robot.ts';
import { mux } from '../../blocks/routing.ts';
import { checkSettings, choose, InputError, positive, unknownName } from '../../engine/errors.ts';
import { defineBlock, type Input, op, type Signal, type Value } from '../../engine/index.ts';
import { conversionFactor, inUnit, type Quantity } from '../../engine/units.ts';
import { type Command, steeredMotion, straightMotion } from './motion.ts';

/** How a network's own names map onto a robot. */
export interface Wiring {
  /**
   * What feeds each input: a commanded wheel speed, their mean size `speed`, or a constant. Inputs that are already
   * called so need no entry.
   */
  inputs?: Readonly<Record<string, 'left' | 'right' | 'speed' | number>>;
  /** The output, or outputs to add up, with the current drawn. Default `current`. */
  current?: string | readonly string[];
  /** The output with the speed really reached. Default `linearSpeed`, and without one the wheels do as they are told. */
  linearSpeed?: string;
  /**
   * The output with the rate of turn to the left: all of it for a network that is told both wheel speeds, and otherwise
   * the drift when told to drive straight. Default `rotationalSpeed`, if there is one.
   */
  rotationalSpeed?: string;
  /** What to do outside the network's domain. Default `stop`. */
  outside?: DomainPolicy;
}

export interface RobotSpec extends Wiring {
  name?: string;
  wheelBase: Quantity;
  /** The speed commanded when a scenario gives none. Default 0.1 m/s. */
  speed?: Quantity;
  /** The wheel speed in a turn on the spot, as a share of the driving speed. Default 1. */
  turnShare?: number;
  battery: BatterySpec;
  /** A network for each floor, with its own wiring where that differs. The first is the default. */
  floors: Readonly<Record<string, Network | (Wiring & { network: Network })>>;
}

const WIRING = 'inputs current linearSpeed rotationalSpeed outside';

const commandedSpeeds = (command: Input) =>
  defineBlock('Commanded Speeds', {
    output(wheels) {
      const [left, right] = wheels.elements();
      // Whole nanometres a second, so that steering, which moves speed between the wheels, leaves every bit alone.
      const speed = op.div(op.floor(op.add(op.mul(op.add(op.abs(left), op.abs(right)), 0.5e9), 0.5)), 1e9);
      return { left, right, speed: op.withUnit(speed, 'm/s') };
    },
  })(command);

/** Passes on `answer`, but works it out only on ticks when `question` has changed: in a mission, almost never. */
const cached = (question: Input, answer: Input): Signal =>
  defineBlock('Cache', {
    state: { asked: 0, answered: 0, isFilled: 0 },
    output: (ports: { question: Value; answer: Value }, { asked, answered, isFilled }) =>
      op.when(op.or(op.not(isFilled), ...op.ne(ports.question, asked).elements()), ports.answer, answered),
    update: (ports, _state, { output }) => ({ asked: ports.question, answered: output, isFilled: 1 }),
  })({ question, answer });

/** How many `unit` make one of a channel's own. A channel with no unit is taken to be in `unit`. */
function factorOf({ name, unit: own }: Channel, unit: string): number {
  const factor = conversionFactor(own ?? unit, unit);
  if (factor === undefined) throw new InputError(`The network's "${name}" is in ${own}, where a robot needs ${unit}.`);
  return factor;
}

function drivetrainOf(net: Network, { inputs = {}, outside, ...named }: Wiring): Drivetrain {
  const channels = Object.fromEntries(net.outputs.map((channel) => [channel.name, channel]));
  const output = (name: string): Channel => chooseLoosely('output of the network', name, channels);
  const optional = (key: 'linearSpeed' | 'rotationalSpeed'): Channel | undefined =>
    named[key] ? output(named[key]) : net.outputs.find(({ name }) => looseName(name) === looseName(key));
  const currents = [named.current ?? 'current'].flat().map(output);
  const [linear, rotational] = [optional('linearSpeed'), optional('rotationalSpeed')];
  const rewired = Object.keys(inputs).map(looseName);
  const byDefault = ['left', 'right', 'speed'].filter((name) => !rewired.includes(name));
  const sources = { ...Object.fromEntries(byDefault.map((name) => [name, name])), ...inputs };
  const isTold = (wheel: string): boolean =>
    Object.entries(sources).some(
      ([name, source]) => source === wheel && net.inputs.some((input) => looseName(input.name) === looseName(name)),
    );
  const motion =
    (linear || rotational) && isTold('left') && isTold('right')
      ? steeredMotion({ linear: Boolean(linear), rotational: Boolean(rotational) })
      : straightMotion;

  return (command, { wheelBase }) => {
    const speeds = commandedSpeeds(command);
    const feed = (name: string): Input => {
      const source = chooseLoosely('entry in the robot\'s "inputs" for', name, sources);
      return typeof source === 'number' ? source : choose(`source for "${name}"`, source, speeds);
    };
    const question = mux(...net.inputs.map(({ name }) => inputCalled(name, feed)));
    const response = defineBlock('Response', {
      output({ speed, ...outputs }: Record<string, Value>) {
        const read = (channel: Channel, unit: string): Value =>
          op.mul(outputs[net.outputs.indexOf(channel)], factorOf(channel, unit));
        const reached = { linear: linear && read(linear, 'm/s'), rotational: rotational && read(rotational, 'rad/s') };
        return [op.add(...currents.map((channel) => read(channel, 'A'))), ...motion.terms(reached, speed, wheelBase)];
      },
    })({ speed: speeds.speed, ...Object.fromEntries(Object.values(network(net, { outside })(question)).entries()) });

    const { stalled, ...driven } = defineBlock('Wheels', {
      output(ports: Command & { response: Value }) {
        const [current, ...terms] = op.expectWidth(ports.response, 3).elements();
        const { wheels, moves } = motion.wheels(terms, ports);
        return {
          wheels: op.withUnit(wheels, 'm/s'),
          current: op.withUnit(current, 'A'),
          stalled: op.select(moves, 0, ports.speed),
        };
      },
    })({ ...speeds, response: cached(mux(question, speeds.speed), response) });
    return linear ? { ...driven, stalled } : driven;
  };
}

function plainName(name: string): string {
  const derived = derivationIn(name);
  return derived ? plainName(derived.source) : name;
}

/** An entry that feeds none of these networks is misspelt, and would leave an input on its default. */
function checkInputs({ inputs = {} }: Wiring, networks: readonly Network[]): void {
  const known = [...new Set(networks.flatMap((net) => net.inputs.map(({ name }) => plainName(name))))];
  const stray = Object.keys(inputs).find((name) => !known.map(looseName).includes(looseName(name)));
  if (stray !== undefined) throw unknownName('input of the network', stray, known);
}

const sized = (quantity: Quantity, unit: string, what: string): number =>
  positive(`A robot's ${what}`, inUnit(quantity, unit, `A robot's ${what}`), quantity);

/**
 * A differential-drive robot from a trained network for each floor.
 *
 * @example
 * const cart = defineRobot({ wheelBase: '30 cm', battery: { capacity: '5 Ah' }, floors: { lab: loadNetwork('./lab.json') } });
 */
export function defineRobot(spec: RobotSpec): Robot {
  checkSettings('robot', spec, `name wheelBase speed turnShare battery floors ${WIRING}`);
  const { name = 'robot', wheelBase, speed = 0.1, turnShare = 1, battery, floors = {}, ...wiring } = spec;
  if (!battery?.capacity) throw new InputError("A robot needs a battery, such as { capacity: '2600 mAh' }.");
  if (Object.keys(floors).length === 0) throw new InputError('A robot needs a network for at least one floor.');
  const models = Object.entries(floors).map(([floor, model]) => {
    const { network: net, ...own } =
      model?.constructor === Object && 'network' in model ? model : { network: model as Network };
    if (!net?.layers) throw new InputError(`The floor "${floor}" needs a network, as loadNetwork() gives.`);
    checkInputs(checkSettings('floor', own, WIRING), [net]);
    return { floor, net, own };
  });
  checkInputs(
    wiring,
    models.map(({ net }) => net),
  );
  const drivetrains = models.map(({ floor, net, own }) => [floor, drivetrainOf(net, { ...wiring, ...own })]);
  return {
    name,
    wheelBase: sized(wheelBase, 'm', 'wheelBase'),
    speed: sized(speed, 'm/s', 'speed'),
    turnShare: sized(turnShare, '', 'turnShare'),
    battery,
    floors: Object.fromEntries(drivetrains),
  };
}
