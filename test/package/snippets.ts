import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/installed-package.ts';

export const PAGES = globSync(['*.md', 'docs/*.md'], { cwd: ROOT });

export const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** A block marked with a second word, as in "ts mastra", needs packages that only `npm run test:compat` installs. */
export const snippetsIn = (text, mark = 'ts') =>
  [...text.matchAll(/^```([\w ]+)\n(.*?)^```$/gms)]
    .filter((block) => block[1] === mark)
    .map((block) => block[2]);

export const snippetsOf = (page, mark = 'ts') => snippetsIn(textOf(page), mark);
