import { basename } from 'node:path';
import { InputError, messageOf } from '../../engine/errors.ts';
import { refuseUnwritable, writeWhole } from '../../engine/files.ts';
import { sha256 } from '../../engine/hash.ts';
import type { Scenario } from '../../engine/index.ts';
import { sourceFilesOf } from '../../engine/load.ts';
import { version } from '../../package.json';
import { type Content, Markup, markup } from '../markup.ts';

/** `view/browser`, as the build bundles it. */
declare const BROWSER_SCRIPT: string;
declare const BROWSER_STYLE: string;

export interface Page {
  /** What it is a page of: `Run`, `Sweep`. */
  readonly kind: string;
  readonly title: string;
  /** How it ended, in a word or two. */
  readonly verdict?: { readonly text: string; readonly failed?: boolean };
  readonly summary: Content;
  readonly body: Content;
}

/** A whole page. Its policy lets no script but ours run, and lets it load nothing but what `connect` allows. */
export function pageOf({ kind, title, verdict, summary, body }: Page, connect = "'none'"): string {
  const [script, style] = [BROWSER_SCRIPT, BROWSER_STYLE];
  const hash = sha256([script]).toString('base64');
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; connect-src ${connect}`;
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title} · ${kind} · Tickwire</title>
<style>${new Markup(style)}</style>
<header>
<p class="kind"><svg viewBox="0 0 26 14" aria-hidden="true"><path d="M1 12h6V2h6v10h6V7h6"/></svg>Tickwire <span>${kind}</span></p>
<h1>${title}${verdict && markup` <span class="verdict${verdict.failed && ' failed'}">${verdict.text}</span>`}</h1>
<p class="summary">${summary}</p>
</header>
<main>${body}</main>
<footer>Tickwire ${version}</footer>
<script>${new Markup(script)}</script>
</html>
`.text;
}

export const titleOf = (scenario: Scenario): string => basename(sourceFilesOf(scenario)[0] ?? 'Scenario');

export interface ReportOptions {
  /** The HTML file to write. */
  report: string;
  /** Default: the name of the file that was run or read. */
  title?: string;
}

/** The work was done, but its page could not be made or written. */
export class ReportFailed<Result = unknown> extends InputError {
  override name = 'ReportFailed';
  constructor(
    readonly result: Result,
    cause: unknown,
  ) {
    super(`The work was done, but has no report. ${messageOf(cause)}`, { cause });
  }
}

/** Does the work and writes its page. A file that cannot be written is refused first, not after a night's work. */
export async function reporting<Options extends ReportOptions, Result>(
  { report, title, ...options }: Options,
  work: (options: Omit<Options, keyof ReportOptions>) => Result | Promise<Result>,
  describe: (result: Result) => Page | Promise<Page>,
): Promise<Result> {
  if (report === undefined) throw new InputError("Name the page's file, as in { report: 'run.html' }.");
  if (!/\.html?$/i.test(report)) throw new InputError(`A report is an HTML file, so "${report}" must end in .html.`);
  refuseUnwritable(report);
  const result = await work(options);
  try {
    const page = await describe(result);
    writeWhole(report, pageOf({ ...page, title: title ?? page.title }));
  } catch (error) {
    throw new ReportFailed(result, error);
  }
  return result;
}
