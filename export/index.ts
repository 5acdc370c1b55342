export { type Exported, type ExportOptions, exportScenario, type Format } from './write.ts';
