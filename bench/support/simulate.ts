import FakeTimers from '@sinonjs/fake-timers';
import { createMockProvider } from 'fallchain/testing';
import { seededRandom } from '../../test/support/random.ts';

export const RUN_MS = 600_000;
export const MODELS = ['first', 'second', 'third'];
const EPOCH = Date.UTC(2027, 0, 4, 12);
const FAKED = ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'];

const now = () => Date.now() - EPOCH;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The times at which Poisson traffic arrives during one run. */
export function arrivals(rate, random) {
  const times = [];
  const gap = () => (-Math.log(1 - random()) * 1000) / rate;
  for (let at = gap(); at < RUN_MS; at += gap()) times.push(Math.round(at));
  return times;
}

/** Puts the clock, `fetch` and `Math.random` under the run's control, and gives back what undoes that. */
function takeOverGlobals(provider) {
  const clock = FakeTimers.install({ now: EPOCH, toFake: FAKED });
  const real = { fetch: globalThis.fetch, random: Math.random };
  globalThis.fetch = provider.fetch;
  Math.random = seededRandom(1);
  const restore = () => {
    clock.uninstall();
    globalThis.fetch = real.fetch;
    Math.random = real.random;
  };
  return { clock, restore };
}

/** Makes one call, and notes on the request when it ended and with what text. */
async function send(client, request, index, { giveUpMs, plain }) {
  const caller = new AbortController();
  const gaveUp = Promise.withResolvers();
  const timer = setTimeout(() => {
    gaveUp.resolve();
    caller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
  }, giveUpMs);
  request.at = now();
  const prompt = `request ${index}${' word'.repeat((request.promptLength ?? 0) / 5)}`;
  const answer = client.ask(prompt, { signal: caller.signal, plain }).catch(() => undefined);
  request.text = await Promise.race([gaveUp.promise, answer]);
  request.endedAt = now();
  clearTimeout(timer);
}

async function sendAll(client, requests, options) {
  const calls = [];
  for (const [index, request] of requests.entries()) {
    await sleep(request.pauseMs ?? request.at - now());
    const call = send(client, request, index, options);
    calls.push(call);
    if (requests[index + 1]?.pauseMs !== undefined) await call;
  }
  await Promise.all(calls);
}

/**
 * Plays requests against a contender on a virtual clock. A request starts `at` a time, or `pauseMs` after the one
 * before has ended. `stepFor(rank, at, request, sent)` says what the model of that rank does with it.
 */
export async function simulate(contender, requests, { stepFor, stallLimitMs, ...options }) {
  const provider = createMockProvider({}, { record: false });
  const behave = (rank) => (sent) =>
    stepFor(rank, sent.at - EPOCH, requests[/request (\d+)/.exec(sent.rawBody)[1]], sent);
  provider.script(Object.fromEntries(MODELS.map((model, rank) => [model, behave(rank)])));
  const { clock, restore } = takeOverGlobals(provider);
  try {
    const client = await contender({ url: provider.url, stallLimitMs });
    let running = true;
    const traffic = sendAll(client, requests, options).finally(() => {
      running = false;
    });
    while (running) await clock.nextAsync();
    await traffic;
    // Probes and losing attempts may outlive their calls.
    await clock.tickAsync(RUN_MS);
    const leftOpen = provider.openResponses;
    await client.dispose?.();
    return { calls: MODELS.reduce((calls, model) => calls + provider.count(model), 0), leftOpen };
  } finally {
    restore();
  }
}
