#!/usr/bin/env node
import { parts } from './launch.ts';

await parts.main(process.argv.slice(2));
