import { expect, test } from 'vitest';
import { classifyFailure } from '../../src/classify/index.ts';
import { recordedErrors } from './recorded-errors.ts';

test('every recorded error gets its code, wait and repair', () => {
  for (const recorded of recordedErrors) {
    expect.soft(classifyFailure(recorded), recorded.id).toStrictEqual(recorded.expect);
  }
});
