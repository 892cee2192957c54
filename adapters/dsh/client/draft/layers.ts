import { dequal } from 'dequal';
import { isMapping } from '../../../../src/config/schema/structure.ts';
import { valueAt } from './tree.ts';

export type WriteOp = { op: 'set'; path: string[]; value: unknown } | { op: 'unset'; path: string[] };

export const keysOfBoth = (one: object, other: object): string[] => Object.keys({ ...one, ...other });

/** The fewest writes to the user's layer that turn `before` into `after`. */
export function writesFor(before: unknown, after: unknown, base: unknown, path: string[] = []): WriteOp[] {
  if (dequal(before, after)) return [];
  // Unsetting would uncover the row's value, whereas an empty key counts as absent.
  if (after === undefined)
    return [base === undefined ? { op: 'unset', path } : { op: 'set', path, value: null }];
  if (isMapping(after) && isMapping(before)) {
    return keysOfBoth(before, after).flatMap((key) =>
      writesFor(valueAt(before, [key]), valueAt(after, [key]), valueAt(base, [key]), [...path, key]),
    );
  }
  if (isMapping(after) && isMapping(base))
    return [{ op: 'set', path, value: {} }, ...writesFor(base, after, base, path)];
  return [{ op: 'set', path, value: after }];
}
