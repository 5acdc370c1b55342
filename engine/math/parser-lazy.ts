import { create, type MathNode, parseDependencies } from 'mathjs/number';

export const parse: (text: string) => MathNode = create({ parseDependencies }).parse;
