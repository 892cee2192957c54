import { describe } from 'vitest';
import './support.ts';

// Loading LangChain and its integrations takes longer than most of these files run, so they share one process.
// Run one of them with `-t`, as in `-t '^races'`.
for (const [path, load] of Object.entries(import.meta.glob('./*.cases.ts')))
  describe(path.slice(2, -'.cases.ts'.length), load);
