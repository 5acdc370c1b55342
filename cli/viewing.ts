import type { Command } from 'commander';
import { numberArgument } from './options.ts';

export interface ViewFlags {
  report?: string;
  watch?: boolean;
  scopePort?: number;
}

/** Pages and their browser code are loaded only when one is asked for, since every run would pay for them. */
export const view = () => import('../view/index.ts');

export const withReport = (command: Command, shows: string): Command =>
  command.option('--report <file.html>', `write a page with ${shows}`);

export const withScope = (command: Command): Command =>
  command
    .option('--watch', 'serve a live scope on this machine, where parameters can be retuned')
    .option('--scope-port <n>', "the scope's port (default: any that is free)", numberArgument);

export const scopeOptions = ({ scopePort }: ViewFlags) => ({
  scopePort,
  onServing: (url: string) => console.error(`The scope is at ${url}\nPress Ctrl-C to end.`),
});

/** Aborts on Ctrl-C and the like, in place of ending the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => controller.abort());
  return controller.signal;
}
