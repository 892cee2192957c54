export { classifyFailure, diagnose } from './diagnose.ts';
export { spentUntilMs } from './spent.ts';
export { diagnoseError } from './thrown.ts';
