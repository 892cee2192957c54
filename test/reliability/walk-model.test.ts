import { getEventListeners } from 'node:events';
import { createOpenAI } from '@ai-sdk/openai';
import { wrapLanguageModel } from 'ai';
import { memoryStore } from 'fallchain';
import { fallbackMiddleware } from 'fallchain/ai-sdk';
import * as steps from 'fallchain/testing';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';

const LIMIT_MS = 5_000;

/** The model of a route: it `serves`, `refuses` before output, or `breaks` after some. */
const BEHAVIOURS = {
  healthy: ['serves', (ms, text) => steps.answer({ text, firstTokenMs: ms, gapMs: ms / 4 })],
  overloaded: ['refuses', (delayMs) => steps.overloaded({ delayMs })],
  limited: ['refuses', (delayMs) => steps.rateLimit({ delayMs, retryAfterMs: 3_000 })],
  badKey: ['refuses', (delayMs) => steps.badKey({ delayMs })],
  overflow: ['refuses', (delayMs) => steps.contextOverflow({ delayMs })],
  reset: ['refuses', () => steps.reset()],
  empty: ['refuses', () => steps.empty()],
  hang: ['refuses', () => steps.stall('request')],
  silence: ['refuses', () => steps.stall('preamble')],
  errorEvent: ['refuses', (pauseMs) => steps.streamError('preamble', { pauseMs })],
  cut: ['breaks', (pauseMs, text) => steps.cut('text', { text, pauseMs })],
  stall: ['breaks', (_ms, text) => steps.stall('text', { text })],
  lateError: ['breaks', (pauseMs, text) => steps.streamError('text', { text, pauseMs })],
  noFinish: ['breaks', (_ms, text) => steps.endEarly('text', { text })],
};

const behaviour = fc.record({
  name: fc.oneof(fc.constant('healthy'), fc.constantFrom(...Object.keys(BEHAVIOURS))),
  ms: fc.nat(2_000),
});
const worlds = fc.record({
  routes: fc.integer({ min: 1, max: 4 }),
  policy: fc.record({
    recovery: fc.constantFrom('adaptive', 'half-open', 'timer'),
    cooldownMs: fc.constantFrom(1_000, 20_000),
    retries: fc.nat(2),
    commit: fc.constantFrom('first-output', 'complete'),
    hedgeAfterMs: fc.constantFrom('auto', 'off', 0, 300),
    resume: fc.boolean(),
  }),
  calls: fc.array(
    fc.record({
      startMs: fc.oneof(fc.nat(500), fc.nat(40_000)),
      stream: fc.boolean(),
      /** It starts a job at the provider. */
      acts: fc.oneof(fc.constant(false), fc.boolean()),
      leave: fc.option(fc.record({ how: fc.constantFrom('abort', 'cancel'), afterMs: fc.nat(6_000) }), {
        freq: 2,
      }),
      behaviours: fc.array(behaviour, { minLength: 4, maxLength: 4 }),
    }),
    { minLength: 1, maxLength: 16, size: 'max' },
  ),
});

/** Every word names its route, so text from a loser, or twice from a winner, shows. */
const answerOf = (call, route) => ['one', 'two', 'three'].map((word) => `${word}-${call}-${route} `);

/** A route that is asked to go on gives the words that are missing. */
function textFor(call, { model, body }) {
  const delivered = body.messages.length > 1 ? body.messages[1].content.match(/\S+ /g) : [];
  return [...delivered, ...answerOf(call, model).slice(delivered.length)];
}

function storeCountingProbes() {
  const store = memoryStore();
  const claim = store.claimProbe.bind(store);
  const probes = new Set();
  store.claimProbe = (record) => {
    const free = claim(record);
    if (!free) return undefined;
    probes.add(free);
    return () => probes.delete(free) && free();
  };
  return { store, probes };
}

async function ask(model, index, { stream, leave, acts }) {
  const controller = new AbortController();
  const seen = { text: '', endings: [], signal: controller.signal };
  const params = {
    prompt: [{ role: 'user', content: [{ type: 'text', text: `call ${index}` }] }],
    abortSignal: controller.signal,
    ...(acts && { providerOptions: { unread: { background: true } } }),
  };
  let reader;
  const giveUp = () => {
    seen.leftAt = Date.now();
    if (leave.how === 'cancel' && reader) reader.cancel().catch(() => {});
    else controller.abort();
  };
  const timer = leave && setTimeout(giveUp, leave.afterMs);
  try {
    if (stream) {
      reader = (await model.doStream(params)).stream.getReader();
      for (let step = await reader.read(); !step.done; step = await reader.read()) {
        if (step.value.type === 'text-delta') seen.text += step.value.delta;
        if (['finish', 'error'].includes(step.value.type)) seen.endings.push(step.value.type);
      }
    } else {
      seen.text = (await model.doGenerate(params)).content[0]?.text ?? '';
      seen.endings.push('finish');
    }
  } catch {
    seen.endings.push('error');
  }
  clearTimeout(timer);
  return seen;
}

function checkCall({ routes, policy }, call, index, seen, requests) {
  const tried = requests.map((request) => Number(request.model));
  // A route may get a probe, its tries as a last resort, and two requests to go on.
  for (const route of new Set(tried))
    expect(tried.filter((other) => other === route).length).toBeLessThanOrEqual(
      3 * (policy.retries + 1) + routes,
    );
  expect(getEventListeners(seen.signal, 'abort')).toEqual([]);
  if (call.acts || policy.hedgeAfterMs === 'off') {
    const overlapping = requests.filter((request, at) => at > 0 && request.at < requests[at - 1].endedAt);
    expect(overlapping, 'nothing is sent twice at once').toEqual([]);
  }

  const words = seen.text.match(/\S+ /g) ?? [];
  const writers = words.map((word) => Number(word.split('-')[2]));
  expect(seen.text, 'each word comes once, in order').toBe(
    writers.map((route, at) => answerOf(index, route)[at]).join(''),
  );
  const mayResume = call.stream && policy.commit === 'first-output' && policy.resume && !call.acts;
  if (!mayResume) expect(new Set(writers).size, 'the text is from one attempt').toBeLessThanOrEqual(1);
  if (seen.leftAt !== undefined) {
    expect(requests.filter((request) => request.at > seen.leftAt)).toEqual([]);
    expect(seen.endings.length).toBeLessThanOrEqual(1);
    return;
  }
  expect(seen.endings).toHaveLength(1);
  if (seen.endings[0] === 'finish' && words.length > 0) expect(words).toHaveLength(3);
  const kinds = call.behaviours.slice(0, routes).map(({ name }) => BEHAVIOURS[name][0]);
  const broke = kinds[writers[0]] === 'breaks' && call.stream && policy.commit === 'first-output';
  if (broke && !mayResume) expect(seen.endings).toEqual(['error']);
  else if (kinds.includes('serves')) expect([seen.endings[0], words.length]).toEqual(['finish', 3]);
  else if (!broke) expect([seen.text, new Set(tried).size]).toEqual(['', routes]);
}

async function play(world) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  const mock = steps.createMockProvider();
  const callOf = (request) => Number(/call (\d+)/.exec(request.rawBody)[1]);
  const behave = (request) => {
    request.closed.then(() => {
      request.endedAt = Date.now();
    });
    const { name, ms } = world.calls[callOf(request)].behaviours[request.model];
    return BEHAVIOURS[name][1](ms, textFor(callOf(request), request));
  };
  const names = ['0', '1', '2', '3'].slice(0, world.routes);
  mock.script(Object.fromEntries(names.map((name) => [name, behave])));
  const [primary, ...backups] = names.map((name) =>
    createOpenAI({ apiKey: 'key', fetch: mock.fetch }).chat(name),
  );
  const { store, probes } = storeCountingProbes();
  const limits = { firstOutputTimeoutMs: LIMIT_MS, idleTimeoutMs: LIMIT_MS };
  const middleware = fallbackMiddleware(backups, { ...world.policy, ...limits, store, logger: {} });
  const model = wrapLanguageModel({ model: primary, middleware });

  const outcomes = new Map();
  for (const [index, call] of world.calls.entries()) {
    setTimeout(async () => outcomes.set(index, await ask(model, index, call)), call.startMs);
  }
  for (let turn = 0; outcomes.size < world.calls.length; turn++) {
    expect(turn, 'every call ends').toBeLessThan(10_000);
    await vi.advanceTimersToNextTimerAsync();
  }
  // A probe may outlive the last call by two seconds.
  await vi.advanceTimersByTimeAsync(2_500);
  await new Promise(setImmediate);

  expect({ timers: vi.getTimerCount(), probes: probes.size, responses: mock.openResponses }).toEqual({
    timers: 0,
    probes: 0,
    responses: 0,
  });
  for (const [index, call] of world.calls.entries()) {
    const requests = mock.requests().filter((request) => callOf(request) === index);
    checkCall(world, call, index, outcomes.get(index), requests);
  }
}

afterEach(() => void vi.useRealTimers());

test('over random faults, timings and aborts, each call ends once, rightly, and leaves nothing', async () => {
  const property = fc.asyncProperty(worlds, (world) => play(world).finally(() => vi.useRealTimers()));
  await fc.assert(property, {
    seed: 11,
    numRuns: Number(process.env.FALLCHAIN_WALKS ?? (process.env.FALLCHAIN_FULL ? 500 : 40)),
  });
}, 600_000);
