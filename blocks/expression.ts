import type {
  AccessorNode,
  ArrayNode,
  ConditionalNode,
  ConstantNode,
  FunctionNode,
  MathNode,
  OperatorNode,
  ParenthesisNode,
  RelationalNode,
  SymbolNode,
} from 'mathjs';
import { choose, unknownName } from '../engine/errors.ts';
import { portsOf } from '../engine/graph/signal.ts';
import { blockError, defineBlock, op, type Signal, type Value, type Wires } from '../engine/index.ts';
import { parseFormula } from '../engine/math/formula.ts';

type Rule = (...args: Value[]) => Value;

const CONSTANTS = { pi: Math.PI, tau: 2 * Math.PI, e: Math.E };
const ELEMENTARY = `abs sqrt cbrt exp expm1 log1p log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh
  atanh floor ceil round trunc sign pow mod rem clamp logsig relu`;

/** The functions by name, each with the least and the most arguments that it takes. */
function functions(): Record<string, [Rule, number, number]> {
  const fixed = (rule: Rule): [Rule, number, number] => [rule, rule.length, rule.length];
  const overAll = (rule: Rule): [Rule, number, number] => [
    (...args) => rule(...(args.length === 1 ? args[0].elements() : args)),
    1,
    Infinity,
  ];
  return {
    ...Object.fromEntries(ELEMENTARY.split(/\s+/).map((name) => [name, fixed(op[name as 'abs'])])),
    log: [(x, base) => (base ? op.div(op.log(x), op.log(base)) : op.log(x)), 1, 2],
    fix: fixed(op.trunc),
    square: fixed((x) => op.mul(x, x)),
    cube: fixed((x) => op.mul(x, x, x)),
    min: overAll(op.min),
    max: overAll(op.max),
    sum: overAll(op.add),
    prod: overAll(op.mul),
    hypot: overAll(op.hypot),
    mean: overAll((...terms) => op.div(op.add(...terms), terms.length)),
  };
}

/** By mathjs's names for them. `and` and `or` stop early, so that `b != 0 and a / b > 1` cannot fault. */
const operators = (): Record<string, Rule> => ({
  add: op.add,
  subtract: op.sub,
  multiply: op.mul,
  dotMultiply: op.mul,
  divide: op.div,
  dotDivide: op.div,
  pow: op.pow,
  dotPow: op.pow,
  mod: op.mod,
  unaryMinus: op.neg,
  unaryPlus: (x) => x,
  smaller: op.lt,
  smallerEq: op.le,
  larger: op.gt,
  largerEq: op.ge,
  equal: op.eq,
  unequal: op.ne,
  not: op.not,
  and: (a, b) => op.select(a, op.and(b), 0),
  or: (a, b) => op.select(a, 1, op.and(b)),
  xor: (a, b) => op.ne(op.not(a), op.not(b)),
});

function translate(root: MathNode, inputs: Record<string, Value>): Value {
  const [known, symbols] = [functions(), operators()];
  const unsupported = (node: MathNode): never => {
    throw blockError(
      `cannot compile "${node}". It takes numbers, names, arithmetic, comparisons, logic, a ? b : c and functions.`,
    );
  };
  const named = (name: string): Value => {
    if (Object.hasOwn(inputs, name)) return inputs[name];
    if (Object.hasOwn(CONSTANTS, name)) return op.vector(CONSTANTS[name as 'pi']);
    throw unknownName('input of the expression', name, Object.keys(inputs));
  };
  const visit = (node: MathNode): Value => {
    switch (node.type) {
      case 'ConstantNode': {
        const { value } = node as ConstantNode;
        return ['number', 'boolean'].includes(typeof value) ? op.vector(Number(value)) : unsupported(node);
      }
      case 'SymbolNode':
        return named((node as SymbolNode).name);
      case 'ParenthesisNode':
        return visit((node as ParenthesisNode).content);
      case 'ArrayNode':
        return op.vector(
          ...(node as ArrayNode).items.map((item) => (item.type === node.type ? unsupported(node) : visit(item))),
        );
      case 'OperatorNode': {
        const { fn, args } = node as OperatorNode;
        return (symbols[fn] ?? unsupported(node))(...args.map(visit));
      }
      case 'RelationalNode': {
        const { conditionals, params } = node as RelationalNode;
        const sides = params.map(visit);
        return conditionals
          .map((test, index) => symbols[test](sides[index], sides[index + 1]))
          .reduce((a, b) => symbols.and(a, b));
      }
      case 'ConditionalNode': {
        const { condition, trueExpr, falseExpr } = node as ConditionalNode;
        return op.select(visit(condition), visit(trueExpr), visit(falseExpr));
      }
      case 'FunctionNode': {
        const { fn, args } = node as FunctionNode;
        const [rule, least, most] = choose('function', String(fn), known);
        if (args.length < least || args.length > most)
          throw blockError(
            `gives ${fn}() ${args.length} argument(s), but it takes ${least}${most > least ? ' or more' : ''}.`,
          );
        return rule(...args.map(visit));
      }
      case 'AccessorNode': {
        const { object, index } = node as AccessorNode;
        if (index.dotNotation) return named(String(node));
        const [vector, place] = [visit(object), Number(String(index).slice(1, -1))];
        if (!(Number.isInteger(place) && place >= 1))
          throw blockError(`cannot compile "${node}". An index is a whole number, and counts from 1 as in mathjs.`);
        return vector.at(place - 1);
      }
      default:
        return unsupported(node);
    }
  };
  return visit(root);
}

/**
 * A formula in mathjs's syntax over named inputs, compiled like any block: `expression('a * sin(b)', { a, b })`.
 * It has `+ - * / ^ %`, comparisons, `and or xor not`, `a ? b : c`, `pi`, `tau`, `e`, the elementary functions, and
 * `abs min max sum prod mean clamp`. Vectors work element by element, `v[1]` is the first element, and `bus.field`
 * picks from a record.
 */
export const expression = (formula: string, inputs: Record<string, Wires> = {}): Signal =>
  defineBlock('Expression', { output: (ports: Record<string, Value>) => translate(parseFormula(formula), ports) })(
    Object.fromEntries(portsOf(inputs)),
  );
