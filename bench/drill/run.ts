import FakeTimers from '@sinonjs/fake-timers';
import { answer, createMockProvider } from 'fallchain/testing';
import { seededRandom } from '../../test/support/random.ts';
import { MODELS, RUN_MS, scenarios } from './scenarios.ts';

const EPOCH = Date.UTC(2027, 0, 4, 12);
const HEALTHY = answer({ chunks: 1, firstTokenMs: 400 });

function poissonTraffic(rate, random) {
  const requests = [];
  const gap = () => (-Math.log(1 - random()) * 1000) / rate;
  for (let at = gap(); at < RUN_MS; at += gap()) {
    requests.push({ at: Math.round(at), luck: MODELS.map(random), waited: false });
  }
  return requests;
}

function judge(scenario, request) {
  const ableAt = (at) => MODELS.map((_, rank) => !scenario.fault(rank, at, request));
  const [atStart, atEnd] = [ableAt(request.at), ableAt(request.endedAt)];
  // A model counts as able only if it stayed so while the request ran, which spares everyone the edges.
  const best = atStart.findIndex((able, rank) => able && atEnd[rank]);
  if (best < 0) return 'unservable';
  const served = MODELS.findIndex((model) => request.text === `Answer from ${model}.`);
  if (served < 0) return 'failed';
  return request.waited ? 'waited' : served > best ? 'lower' : 'fine';
}

async function runScenario(contender, scenario, requests) {
  const toFake = ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date'];
  const clock = FakeTimers.install({ now: EPOCH, toFake });
  const provider = createMockProvider({ record: false });
  const realFetch = globalThis.fetch;
  globalThis.fetch = provider.fetch;
  const behave = (rank) => (sent) => {
    const request = requests[/request (\d+)/.exec(sent.rawBody)[1]];
    const fault = scenario.fault(rank, sent.at - EPOCH, request);
    if (fault && scenario.faultIsOutage !== false) request.waited = true;
    return fault || HEALTHY;
  };
  provider.script(Object.fromEntries(MODELS.map((model, rank) => [model, behave(rank)])));
  try {
    const client = await contender({ url: provider.url, stallLimitMs: scenario.stallLimitMs });
    let open = requests.length;
    const send = async (index) => {
      const request = requests[index];
      const following = requests[index + 1];
      if (following) setTimeout(send, following.at - request.at, index + 1);
      request.text = await client.ask(`request ${index}`).catch(() => undefined);
      request.endedAt = Date.now() - EPOCH;
      open--;
    };
    setTimeout(send, requests[0].at, 0);
    while (open > 0) {
      if (Date.now() - EPOCH > 2 * RUN_MS)
        throw new Error(`${open} requests never ended in "${scenario.name}"`);
      await clock.nextAsync();
    }
    await client.dispose?.();
  } finally {
    clock.uninstall();
    globalThis.fetch = realFetch;
  }
  return requests.map((request) => ({ at: request.at, outcome: judge(scenario, request) }));
}

/** Ten virtual minutes of each scenario. Every contender gets the same traffic for the same seed. */
export async function runDrill(contender, { rate, seed, aboutMs, timeline }) {
  const random = seededRandom(seed);
  const startMs = Math.round(60_000 * (1 + random()));
  const outageMs = Math.round(aboutMs * (0.8 + 0.4 * random()));
  const results = [];
  for (const [index, scenario] of scenarios({ startMs, outageMs }).entries()) {
    const requests = poissonTraffic(rate, seededRandom(seed * 100 + index));
    const judged = await runScenario(contender, scenario, requests);
    const count = (...outcomes) => judged.filter(({ outcome }) => outcomes.includes(outcome)).length;
    results.push({
      scenario: scenario.name,
      requests: judged.length,
      harmed: count('failed', 'waited', 'lower'),
      failed: count('failed'),
      ...(timeline && { timeline: judged }),
    });
  }
  return results;
}
