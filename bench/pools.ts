import { createOpenAI } from '@ai-sdk/openai';
import FakeTimers from '@sinonjs/fake-timers';
import { generateText } from 'ai';
import { servedBy } from 'fallchain';
import { withFallbacks } from 'fallchain/ai-sdk';
import { answer, createMockProvider, rateLimit } from 'fallchain/testing';
import { seededRandom } from '../test/support/random.ts';
import { arrivals } from './support/simulate.ts';
import { printTable, rounded } from './support/table.ts';

const KEYS = ['one', 'two', 'three'];
const PER_MINUTE = 120;
const TURNS = 6;
const THINKING_MS = 15_000;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A limit as OpenAI reports it: a bucket that refills evenly, or an allowance that is renewed each minute. */
const LIMITERS = {
  'refills evenly'() {
    let [left, at] = [PER_MINUTE, Date.now()];
    const msEach = 60_000 / PER_MINUTE;
    return () => {
      left = Math.min(left + (Date.now() - at) / msEach, PER_MINUTE);
      at = Date.now();
      if (left < 1) return { waitMs: (1 - left) * msEach };
      left--;
      return { left: Math.floor(left), resetMs: (PER_MINUTE - left) * msEach };
    };
  },
  'renewed each minute'() {
    let [minute, used] = [0, 0];
    return () => {
      const resetMs = 60_000 - (Date.now() % 60_000);
      if (minute !== Date.now() + resetMs) [minute, used] = [Date.now() + resetMs, 0];
      return used < PER_MINUTE ? { left: PER_MINUTE - ++used, resetMs } : { waitMs: resetMs };
    };
  },
};

function modelOn(limiter, isPool) {
  const limits = new Map(KEYS.map((key) => [`Bearer ${key}`, LIMITERS[limiter]()]));
  const limited = ({ headers }) => {
    const { waitMs, left, resetMs } = limits.get(headers.authorization)();
    if (waitMs) return rateLimit({ retryAfterMs: Math.ceil(waitMs), delayMs: 50 });
    const reset = `${Math.ceil(resetMs)}ms`;
    const counters = { 'x-ratelimit-remaining-requests': `${left}`, 'x-ratelimit-reset-requests': reset };
    return answer({ delayMs: 400, headers: counters });
  };
  const { fetch, url } = createMockProvider({ model: limited }, { record: false });
  const chat = (apiKey, model) => createOpenAI({ apiKey, fetch, baseURL: `${url}/v1` }).chat(model);
  const [first, ...rest] = KEYS.map((id) => ({ model: chat(id, 'model'), id }));
  const backup = chat('other', 'backup');
  return isPool
    ? withFallbacks({ pool: [first, ...rest] }, [backup], { logger: {} })
    : withFallbacks(first, [...rest, backup], { logger: {} });
}

/** Each call of one conversation, as `servedBy` tells it, or undefined if it failed. */
async function converse(model, turns) {
  const messages = [];
  const calls = [];
  for (let turn = 0; turn < turns; turn++) {
    if (turn > 0) await sleep(THINKING_MS);
    messages.push({ role: 'user', content: 'Go on' });
    const result = await generateText({ model, messages, maxRetries: 0 }).catch(() => undefined);
    messages.push(...(result?.response.messages ?? []));
    calls.push(servedBy(result));
  }
  return calls;
}

/** Ten virtual minutes of Poisson traffic at a share of the three keys' limits. */
export async function runPool({ limiter, isPool, load, turns, seed }) {
  const toFake = ['setTimeout', 'clearTimeout', 'Date', 'performance'];
  const clock = FakeTimers.install({ now: Date.UTC(2027, 0, 4, 12), toFake });
  try {
    const model = modelOn(limiter, isPool);
    const rate = (load * KEYS.length * PER_MINUTE) / 60 / turns;
    const started = arrivals(rate, seededRandom(seed)).map((at) =>
      sleep(at).then(() => converse(model, turns)),
    );
    let conversations;
    Promise.all(started).then((ended) => {
      conversations = ended;
    });
    while (!conversations) await clock.nextAsync();
    const calls = conversations.flat();
    const later = conversations.flatMap((each) =>
      each.slice(1).map((call, at) => call?.route === each[at]?.route),
    );
    return {
      Calls: calls.length,
      Failed: calls.filter((call) => !call).length,
      'Left the keys': calls.filter((call) => call?.route.includes('backup')).length,
      'Met a 429': calls.filter((call) =>
        call?.attempts.some(({ status, probe }) => status === 429 && !probe),
      ).length,
      ...(turns > 1 && {
        'Stayed on their member, %': rounded((100 * later.filter(Boolean).length) / later.length),
      }),
    };
  } finally {
    clock.uninstall();
  }
}

export async function pools({ seedsFor }) {
  const [seed] = seedsFor(1);
  const rows = [];
  for (const limiter of Object.keys(LIMITERS)) {
    for (const [isPool, load, turns] of [
      [true, 0.9, 1],
      [false, 0.9, 1],
      [true, 0.5, TURNS],
    ]) {
      const figures = await runPool({ limiter, isPool, load, turns, seed });
      rows.push({
        Limit: limiter,
        Keys: isPool ? 'pool' : 'ordered',
        'Load, %': load * 100,
        Turns: turns,
        ...figures,
      });
    }
  }
  printTable(`Three keys of ${PER_MINUTE} requests a minute, seed ${seed}`, rows);
}
