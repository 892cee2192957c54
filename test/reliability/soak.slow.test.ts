import { expect, test } from 'vitest';
import { inChild } from '../../bench/support/in-child.ts';

const soak = new URL('../../bench/soak.ts', import.meta.url);

test.for(['ai-sdk', 'langchain', 'openai'])(
  'a short soak on %s loses nothing',
  { timeout: 120_000 },
  async (host) => {
    const result = await inChild(soak, 'soakHost', host, { requests: 1_000, atOnce: 50 });
    expect(result).toMatchObject({ lost: 0, garbled: 0, unhandledRejections: 0, leftOpen: 0 });
    expect(result.whole + result.cutAndReported).toBe(1_000);
    expect(result.providerCalls).toBeGreaterThan(1_000);
  },
);
