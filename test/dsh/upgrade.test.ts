// home-0.1.0 holds settings, and the logs of a session and its background child, as fallchain 0.1.0 left them.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rateLimit } from 'fallchain/testing';
import { expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { piProvider, turn } from './host.ts';
import { boot, fallbacksCommand, never, text } from './support.ts';

const OLD_HOME = join(import.meta.dirname, 'home-0.1.0');
const { fallbacks } = parse(readFileSync(join(OLD_HOME, 'settings.yaml'), 'utf8'));

async function reopen(scripts) {
  const providers = (url) => ({
    claude: piProvider(url, [{ id: 'B', reasoningEfforts: { high: 'high' } }], {
      api: 'anthropic-messages',
      baseURL: url,
    }),
    mock: piProvider(url, [{ id: 'A' }, { id: 'C' }, { id: 'D' }]),
  });
  const host = await boot(fallbacks, scripts, { providers, persistence: { compression: 'none' } });
  cpSync(join(OLD_HOME, 'sessions'), join(host.home, 'sessions'), { recursive: true });
  return { ...host, parent: await host.resume('parent') };
}

it("a session of 0.1.0 shows its switch, and goes on with the backup's signed reasoning", async () => {
  const { ctx, mock, parent, stderr } = await reopen({ A: rateLimit() });
  expect(stderr).toEqual([]);
  const report = (await fallbacksCommand(ctx, parent)).text;
  expect(report).toContain('Last answer: claude/B');
  expect(report).toContain('mock/A -> claude/B (RATE_LIMIT, HTTP 429)');
  expect((await turn(parent)).text).toBe('Answer from B.');
  expect(mock.requests('B')[0].rawBody).toContain('signed-1');
});

it('a child of 0.1.0 resumes with its pin, fallbacks and persona', async () => {
  const { ctx, mock, parent } = await reopen({ C: rateLimit() });
  await ctx.subagents.followup(parent, 'child', text('Again.'), {
    source: { kind: 'user' },
    signal: never(),
  });
  await vi.waitFor(() => expect(mock.count('D')).toBe(1));
  expect([mock.count('C'), mock.requests('D')[0].rawBody]).toEqual([
    1,
    expect.stringContaining('You audit.'),
  ]);
});
