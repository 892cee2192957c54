import { setTimeout as sleep } from 'node:timers/promises';
import { styleText } from 'node:util';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { type LanguageModel, streamText, wrapLanguageModel } from 'ai';
import { attemptsOf } from 'fallchain';
import { fallbackMiddleware } from 'fallchain/ai-sdk';
import { answer, cut, overloaded, rateLimit, type Step, stall, startMockProvider } from 'fallchain/testing';

const PRIMARY = 'claude-sonnet-4-5';
const BACKUP = 'gpt-5-mini';
const PACE_MS = 400;
const GIVE_UP_MS = 45_000;
const WORDS = 'The ferry leaves at seven, calls at both islands, and is back in the harbour by noon.'.split(
  /(?= )/,
);

const mock = await startMockProvider();
const settings = { baseURL: `${mock.url}/v1`, apiKey: 'no-key-needed' };
const startedAt = Date.now();
let answered = 0;

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

/** A chain that knows nothing yet. Its only setting silences the log, since the timeline says the same. */
function newChain(): LanguageModel {
  return wrapLanguageModel({
    model: createAnthropic(settings)(PRIMARY),
    middleware: fallbackMiddleware([createOpenAI(settings)(BACKUP)], { logger: {} }),
  });
}

function primaryIs(state: string, step: Step): void {
  mock.script({ [PRIMARY]: step });
  console.log(styleText('bold', `\nThe primary ${state}`));
}

/** Makes one streamed call, and says who answered it and why. */
async function ask(
  model: LanguageModel,
  onText?: (text: string) => void,
): Promise<{ byPrimary: boolean; line: string }> {
  const askedAt = Date.now();
  const result = streamText({
    model,
    prompt: 'When is the ferry?',
    abortSignal: AbortSignal.timeout(GIVE_UP_MS),
  });
  for await (const text of result.textStream) onText?.(text);
  const attempts = attemptsOf(await result.providerMetadata);
  answered++;
  const route = attempts.findLast(({ code, cancelled }) => !code && !cancelled)?.route ?? '';
  const failed = attempts.find(({ code }) => code);
  const byPrimary = route.endsWith(PRIMARY);
  let why = byPrimary ? '' : 'no wait for the primary';
  if (failed) why = `switched on ${failed.code}${failed.status ? ` (HTTP ${failed.status})` : ''}`;
  const who = styleText(byPrimary ? 'green' : 'yellow', route.padEnd(28));
  const line = `${seconds(askedAt - startedAt).padStart(8)}  ${who} took ${seconds(Date.now() - askedAt)}  ${why}`;
  return { byPrimary, line: line.trimEnd() };
}

/** Prints one call and pauses. True if the primary answered. */
async function show(model: LanguageModel): Promise<boolean> {
  const { byPrimary, line } = await ask(model);
  console.log(line);
  await sleep(PACE_MS);
  return byPrimary;
}

async function outage(model: LanguageModel): Promise<void> {
  primaryIs('is healthy', answer());
  for (let call = 0; call < 2; call++) await show(model);
  primaryIs('is rate-limited for a second', rateLimit({ retryAfterMs: 1000 }));
  for (let call = 0; call < 3; call++) await show(model);
  primaryIs('is down', overloaded());
  for (let call = 0; call < 4; call++) await show(model);
  primaryIs('is well again', answer());
  while (!(await show(model)));
}

async function hang(model: LanguageModel): Promise<void> {
  const quickCalls = 30;
  primaryIs(
    `gives ${quickCalls} quick answers, from which the chain learns its pace`,
    answer({ firstTokenMs: 20 }),
  );
  for (let call = 1; call < quickCalls; call++) await ask(model);
  await show(model);
  primaryIs('hangs on five calls at once, and no time limit is set', stall());
  await Promise.all(Array.from({ length: 5 }, () => show(model)));
  await show(model);
}

async function brokenAnswer(model: LanguageModel): Promise<void> {
  primaryIs('breaks off, and the backup finishes its answer', cut(7, { text: WORDS, gapMs: 120 }));
  mock.script({ [BACKUP]: answer({ text: WORDS, gapMs: 120 }) });
  const backupCalls = mock.count(BACKUP);
  const { line } = await ask(model, (text) => {
    process.stdout.write(styleText(mock.count(BACKUP) > backupCalls ? 'yellow' : 'green', text));
  });
  console.log(`\n${line}`);
}

console.log(
  'Real AI SDK calls to a mock provider on this machine. Each line is one call, and who answered it.',
);
for (const part of [outage, hang, brokenAnswer]) await part(newChain());
console.log(`\nAll ${answered} calls were answered.`);
await mock.close();
