import type { TextKey } from '../text/en.ts';
import type { Path } from './tree.ts';

export interface Finding {
  path: Path;
  /** The schema's own words or, with `values`, the key of one of the card's texts. */
  message: string;
  values?: Record<string, string>;
  blocksSave: boolean;
}

export const note = (path: Path, message: TextKey, values: Record<string, string> = {}): Finding => ({
  path,
  message,
  values,
  blocksSave: false,
});

export const fault = (path: Path, message: TextKey, values?: Record<string, string>): Finding => ({
  ...note(path, message, values),
  blocksSave: true,
});
