#!/usr/bin/env node
import { parts } from './launch.ts';
import { EXIT } from './output.ts';

let isFinished = false;
process.once('beforeExit', () => {
  if (!isFinished) {
    console.error('The scenario waits for a promise or an Observable that nothing will ever settle.');
    process.exitCode = EXIT.failed;
  }
  // Left to end by itself, Node would first spend milliseconds on taking its heap apart.
  process.exit();
});
parts.main(process.argv.slice(2)).then(() => (isFinished = true));
