import { readFileSync } from 'node:fs';
import type { Classification } from '../../src/classify/types.ts';
import { CORPUS } from './corpus.ts';

export interface RecordedError {
  id: string;
  wire: 'openai' | 'anthropic' | 'google';
  status: number;
  headers: Record<string, string>;
  body: string;
  expect: Classification;
}

const file = process.env.FALLCHAIN_RECORDED_ERRORS;

/** More errors, one JSON object a line. What real providers sent is others' text, so the project holds none. */
const lines = file ? readFileSync(file, 'utf8').split('\n') : [];

export const recordedErrors: RecordedError[] = [
  ...CORPUS,
  ...lines.filter((line) => line.trim()).map((line) => JSON.parse(line)),
];
