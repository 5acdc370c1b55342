import type { Unit } from 'mathjs';
import * as mathjs from 'mathjs';

/** mathjs exports these factories, but does not declare them. */
interface Factories {
  createComplexClass(dependencies: object): unknown;
  createFractionClass(dependencies: object): unknown;
  createUnitClass(dependencies: object): { parse(text: string): Unit; createUnit(definitions: object): void };
}

/**
 * mathjs's units, over plain numbers. Its own arithmetic also serves matrices and big numbers, and takes longer to set
 * up than a small run does.
 */
export function unitParser(): (text: string) => Unit {
  const units = (mathjs as unknown as Factories).createUnitClass({
    config: { number: 'number', predictable: false },
    addScalar: (a: number, b: number) => a + b,
    subtractScalar: (a: number, b: number) => a - b,
    multiplyScalar: (a: number, b: number) => a * b,
    divideScalar: (a: number, b: number) => a / b,
    pow: Math.pow,
    abs: Math.abs,
    fix: Math.trunc,
    round: Math.round,
    equal: Object.is,
    isNumeric: (value: unknown) => typeof value === 'number',
    format: String,
    number: Number,
    BigNumber: Number,
    Complex: (mathjs as unknown as Factories).createComplexClass({}),
    Fraction: (mathjs as unknown as Factories).createFractionClass({}),
  });
  units.createUnit({ rpm: { definition: '1 cycle/minute', aliases: ['RPM'] } });
  return (text) => units.parse(text);
}
