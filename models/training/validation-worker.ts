import { workerData } from 'node:worker_threads';
import { type FoldSetup, foldPredictor } from './fold-predictor.ts';

// Tinypool puts its own data first.
export default foldPredictor(workerData[1] as FoldSetup);
