import { xmlText } from '../format.ts';
import type { RunResult } from './result.ts';

/** A parser would read a line break or a tab in an attribute as a space. */
const attribute = (text: string): string => `"${xmlText(text).replaceAll('\n', '&#10;').replaceAll('\t', '&#9;')}"`;

/** A run as JUnit XML: a test case for each check, and one called `run`, which is an error if anything else failed it. */
export function junitXml(suite: string, { checks = [], failed, message, time }: RunResult): string {
  const kinds = { passed: undefined, failed: 'failure', undecided: 'skipped' };
  const isBroken = failed && !checks.some(({ status }) => status === 'failed');
  const cases = [
    ...checks.map((check) => ({ ...check, kind: kinds[check.status] })),
    { name: 'run', message, kind: isBroken ? 'error' : undefined },
  ];
  const total = (wanted: string): number => cases.filter(({ kind }) => kind === wanted).length;
  const totals = `tests="${cases.length}" failures="${total('failure')}" errors="${total('error')}" skipped="${total('skipped')}" time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name=${attribute(suite)} ${totals}>`,
    ...cases.map(
      ({ name, kind, message = '' }) =>
        `    <testcase classname=${attribute(suite)} name=${attribute(name)}${kind ? `><${kind} message=${attribute(message)}/></testcase>` : '/>'}`,
    ),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}
