// What a person sees in the chat, on default settings and a chain of A, B and then DeepSeek.
import { installModelSelection } from '@deepseek-ai/dsh-agent';
import Compaction from '@deepseek-ai/dsh-compaction-basic';
import { LlmAdapter, LlmError } from '@deepseek-ai/dsh-llm';
import TokenMeter from '@deepseek-ai/dsh-token-meter';
import { answer, contextOverflow, cut, empty, httpError, rateLimit, stall } from 'fallchain/testing';
import { describe, expect, it, vi } from 'vitest';
import { fakeClock } from '../conformance/clock.ts';
import { AUTO, OLD_DEFAULTS, piProvider, turn } from './host.ts';
import { boot, dispatch, fallbacksCommand, hurried, never, rowsOf } from './support.ts';

const LAST = 'deepseek-v4-flash';
const settingsOf = (first = 'mock/A', more = {}) => ({
  chains: [{ id: 'Auto', entries: [first, 'mock/B', `deepseek-official/${LAST}`], ...more }],
});
const ABC = settingsOf();
const headsOf = (agent) => rowsOf(agent).map((row) => row.split('\n')[0]);
const reportOf = async (ctx, agent) => (await fallbacksCommand(ctx, agent)).text;
const allDay = (chain) =>
  [
    ['06:00', '18:00'],
    ['18:00', '06:00'],
  ].map(([start, end]) => ({ kind: 'custom', name: 'cheap', start, end, chain }));

async function withCompaction(host) {
  await host.ctx.plugin(TokenMeter);
  await host.ctx.plugin(Compaction, { retainTokens: 10 });
  return host;
}

describe('the turn is answered', () => {
  it('when A never answers, and later sessions do not wait for it', async () => {
    const host = await boot(ABC, { A: stall('request') });
    const clock = fakeClock();
    const waits = [];
    for (let session = 0; session < 4; session++) {
      const [agent, start] = [await host.agent(), Date.now()];
      expect((await clock.settle(turn(agent))).text).toBe('Answer from B.');
      expect(headsOf(agent)).toEqual(['No response: mock/B answers in place of mock/A.']);
      waits.push(Date.now() - start);
    }
    // The second call waits longer, in case A had only needed more time.
    expect(waits).toEqual([30_000, 60_000, 0, 0]);
  });

  it('soon after a few stops, when A never answers', async () => {
    const host = await boot(ABC, { A: stall('request') });
    const [agent, clock] = [await host.agent(), fakeClock()];
    const texts = [];
    for (let sent = 0; sent < 4; sent++) {
      const stop = setTimeout(() => agent.cancel({ kind: 'user' }), 8000);
      texts.push((await clock.settle(turn(agent))).text);
      clearTimeout(stop);
    }
    expect(texts).toEqual(['', '', '', 'Answer from B.']);
  });

  it.each([
    ['a 404', httpError(404)],
    ['an empty answer', empty()],
    ['a 500', httpError(500)],
  ])('after %s from A, in a session and in its subagent', async (_title, A) => {
    const host = await boot(ABC, { A });
    const agent = await host.agent();
    expect([(await turn(agent)).text, host.tried()]).toEqual(['Answer from B.', 'A B']);
    expect((await dispatch(host, agent)).output).toMatchObject([{ text: 'Answer from B.' }]);
  });

  it("after an empty answer to a tool's result, which dsh takes for a failure", async () => {
    const host = await boot(ABC, { A: [answer({ toolCalls: [{ name: 'missing' }] }), empty()] });
    const agent = await host.agent();
    expect([(await hurried(() => turn(agent))).text, host.tried()]).toEqual(['Answer from B.', 'A A B']);
    expect(headsOf(agent)).toEqual(['Empty answer: mock/B answers in place of mock/A.']);
  });

  it.each([
    ...['ACCOUNT_TOKEN_INVALID', 'ACCOUNT_SIGN_IN_REQUIRED', 'NO_CREDENTIAL_STORE', 'MISSING_CREDENTIAL'],
    ...['UNKNOWN_MODEL', 'MODEL_UNSUPPORTED', 'UNSUPPORTED_OPTION', 'UNSUPPORTED_CONTENT'],
  ])('when A fails with %s, whatever the triggers', async (code) => {
    const host = await boot({ ...settingsOf('dead/A'), triggerCodes: ['RATE_LIMIT'] });
    const stream = () => {
      throw new LlmError('No.', code);
    };
    host.ctx.llm.registerAdapter(['dead'], Object.assign(new LlmAdapter(), { stream }));
    expect((await turn(await host.agent())).text).toBe('Answer from B.');
    expect(host.ctx['llm-fallbacks'].status().benched).toHaveLength(code.includes('UNSUPPORTED') ? 0 : 1);
  });

  it("when A's sign-in cannot be renewed, whatever the triggers", async () => {
    const host = await boot({ ...settingsOf('dead/A'), triggerCodes: ['RATE_LIMIT'] });
    const stream = () => {
      throw new LlmError('OAuth refresh failed for dead: 400 invalid_grant', 'INVALID_REQUEST');
    };
    host.ctx.llm.registerAdapter(['dead'], Object.assign(new LlmAdapter(), { stream }));
    const agent = await host.agent();
    await turn(agent);
    expect(headsOf(agent)).toEqual(['Bad or missing key: mock/B answers in place of dead/A.']);
  });

  it("by the chain's entries, when a slot's only model answers 401", async () => {
    const host = await boot(settingsOf('mock/A', { timeSlots: allDay(['mock/D']) }), { D: httpError(401) });
    const agent = await host.agent();
    expect((await turn(agent)).text).toBe('Answer from A.');
    expect(headsOf(agent)).toEqual([
      'Time slot cheap: the chain Auto starts with mock/D.',
      'Bad or missing key: mock/A answers in place of mock/D.',
    ]);
  });

  it('after A stalls halfway, within idleTimeoutMs', async () => {
    const host = await boot({ ...ABC, idleTimeoutMs: '20s' }, { A: stall(1) });
    const [agent, clock] = [await host.agent(), fakeClock()];
    const start = Date.now();
    expect([(await clock.settle(turn(agent))).text, host.tried()]).toEqual(['Answer from B.', 'A B']);
    expect(Date.now() - start).toBeLessThan(21_000);
  });

  it('by a larger window, when compaction has nothing to cut', async () => {
    const models = [
      { id: 'A', contextWindow: 100_000 },
      { id: 'B', contextWindow: 200_000 },
    ];
    const providers = (url) => ({ mock: piProvider(url, models) });
    const host = await withCompaction(await boot(ABC, { A: contextOverflow() }, { providers }));
    const agent = await host.agent();
    expect([(await turn(agent)).text, host.tried()]).toEqual(['Answer from B.', 'A A B']);
    expect(headsOf(agent)).toEqual(['Prompt too long: mock/B answers in place of mock/A.']);
  });
});

it('a model whose usage shows silent reasoning keeps a hard turn', async () => {
  const A = [answer({ usage: { input: 10, output: 900 } }), answer({ delayMs: 100_000 })];
  const host = await boot(ABC, { A });
  const agent = await host.agent();
  await turn(agent);
  expect([(await hurried(() => turn(agent))).text, host.tried()]).toEqual(['Answer from A.', 'A A']);
});

it('a prompt that fits no model fails the turn, after one more walk', async () => {
  const host = await boot(ABC, { A: contextOverflow(), B: contextOverflow(), [LAST]: contextOverflow() });
  const { error } = await turn(await host.agent());
  expect([error.code, host.tried()]).toEqual(['CONTEXT_WINDOW_EXCEEDED', `A A ${LAST}`]);
});

it.each([
  ['answers 500', httpError(500), 'Server error'],
  ['breaks off', cut('text'), 'Broken connection'],
  ['stalls halfway', stall('text'), 'No response'],
])('/compact gets its summary when A %s', async (_title, failure, reason) => {
  const host = await withCompaction(await boot(ABC, { A: ['Read.', 'Yes.', failure], B: 'In short.' }));
  const agent = await host.agent();
  await turn(agent, 'A long story. '.repeat(1500));
  await turn(agent);
  await hurried(() => host.ctx.compaction.compactNow(agent, never()));
  expect(JSON.stringify(agent.session.deriveMessages())).toContain('In short.');
  expect(headsOf(agent)).toEqual([`${reason}: mock/B answers in place of mock/A.`]);
});

describe('health', () => {
  it('is shared by all sessions, and a new key ends a bench', async () => {
    const host = await boot(ABC, { A: [httpError(401), answer()] });
    const [first, second] = [await host.agent(), await host.agent()];
    for (const agent of [first, second]) await turn(agent);
    expect([host.tried(), headsOf(second)]).toEqual([
      'A B B',
      ['Bad or missing key: mock/B answers in place of mock/A.'],
    ]);
    host.ctx.emit('credentials/updated', 'MOCK_KEY');
    expect((await turn(second)).text).toBe('Answer from A.');
  });

  it.each([
    ['the old defaults', { ...ABC, ...OLD_DEFAULTS }],
    ['half-open', { ...ABC, recovery: 'half-open' }],
    ["a chain's own timer", settingsOf('mock/A', { recovery: 'timer' })],
  ])("is each session's own under %s", async (_title, settings) => {
    const host = await boot(settings, { A: [rateLimit(), answer()] });
    const [first, second] = [await host.agent(), await host.agent()];
    for (const agent of [first, second, first]) await turn(agent);
    expect(host.tried()).toBe('A B A B');
  });
});

describe('rows', () => {
  it('mark an outage once, its end, and the next one', async () => {
    const host = await boot(ABC, { A: httpError(500) });
    const [agent, clock] = [await host.agent(), fakeClock()];
    for (const A of [httpError(500), answer(), httpError(500)]) {
      host.mock.script({ A });
      for (let turns = 0; turns < 4; turns++) {
        await clock.settle(turn(agent));
        await clock.wait(20_000);
      }
    }
    const outage = 'Server error: mock/B answers in place of mock/A.';
    expect(headsOf(agent)).toEqual([outage, 'Back on mock/A, the first model of the chain Auto.', outage]);
  });

  it('say when the first model is back, and reach stderr but not the model', async () => {
    const host = await boot({ ...ABC, ...OLD_DEFAULTS }, { A: rateLimit() });
    const agent = await host.agent();
    await hurried(() => turn(agent));
    await hurried(() => turn(agent));
    expect(rowsOf(agent)[0].split('\n')).toEqual([
      'Rate limit: mock/B answers in place of mock/A.',
      'Chain Auto: mock/A -> mock/B (RATE_LIMIT, HTTP 429).',
      expect.stringMatching(/^mock\/A is out until \d\d:\d\d:\d\d \(in 300 s\)\.$/),
      '',
    ]);
    expect(host.stderr).toEqual([`[fallchain] ${rowsOf(agent)[0].trim().replaceAll('\n', ' ')}`]);
    expect(host.mock.requests().at(-1).rawBody).not.toContain('RATE_LIMIT');
  });

  it('are one error when every model fails, however often llm-retry asks', async () => {
    const host = await boot(ABC, { A: httpError(500), B: rateLimit(), [LAST]: httpError(503) });
    const agent = await host.agent();
    const { error, events } = await hurried(() => turn(agent));
    expect([error.code, host.mock.count('A')]).toEqual(['SERVER', 6]);
    expect(events.filter(({ type }) => type === 'command/done').map(({ data }) => data)).toMatchObject([
      {
        kind: 'error',
        text: expect.stringMatching(/^Server error, Rate limit: no model of the chain Auto answered/),
      },
    ]);
  });

  it('begin with the bad key of refused settings, and can be opened', async () => {
    const host = await boot({ ...ABC, cooldownMs: 'soon' });
    const agent = await host.agent({ provider: 'mock', model: 'A' });
    await turn(agent);
    expect(rowsOf(agent)[0].split('\n')).toEqual([
      expect.stringMatching(/^cooldownMs: must be/),
      expect.stringContaining('settings are refused'),
      '',
    ]);
  });

  it('show a warning about the settings, in the first chat only', async () => {
    const host = await boot({ ...ABC, delegation: { provider: 'mokc' } });
    const [first, second] = [await host.agent(), await host.agent()];
    for (const agent of [first, second]) await turn(agent);
    expect([headsOf(first), headsOf(second)]).toEqual([[expect.stringContaining('no provider mokc')], []]);
  });
});

describe('/fallbacks', () => {
  it.each([
    ['a 500', httpError(500), 'Server error', 'SERVER, HTTP 500'],
    ['a cut', cut(), 'Broken connection', 'TRANSPORT'],
  ])('says who answered after %s, also after a restart', async (_title, A, reason, code) => {
    const host = await boot(ABC, { A });
    const agent = await host.agent();
    await hurried(() => turn(agent));
    const expected = new RegExp(
      `^Last answer: mock/B \\(${reason} on mock/A\\)[^]*Recent switches:\n.* mock/A -> mock/B \\(${code}\\)$`,
    );
    expect(await reportOf(host.ctx, agent)).toMatch(expected);
    vi.useRealTimers();
    const next = await host.restart();
    const resumed = await next.resume(agent.id);
    expect(await reportOf(next.ctx, resumed)).toMatch(expected);
    host.mock.script({ A: answer() });
    await turn(resumed);
    expect(rowsOf(resumed).at(-1)).toContain('Back on mock/A');
  });

  it('remembers the switch of a chain and a model with spaces in their names', async () => {
    const settings = settingsOf({ provider: 'deepseek-official', model: 'my model' }, { id: '日常: 1' });
    const selection = { ...AUTO, model: '日常: 1' };
    const host = await boot(settings, { 'my model': [httpError(401), 'Back.'] });
    const agent = await host.agent(selection);
    await turn(agent);
    const next = await host.restart();
    const resumed = await next.resume(agent.id, selection);
    expect(await reportOf(next.ctx, resumed)).toContain('my model -> mock/B (AUTH, HTTP 401)');
    await turn(resumed);
    expect(headsOf(resumed)).toContainEqual(expect.stringContaining('Back on deepseek-official/my model'));
  });

  it('gives no reason for a model that the user picked', async () => {
    const host = await boot(ABC, { A: httpError(500) });
    const agent = await host.agent();
    await turn(agent);
    installModelSelection(agent.ctx, { current: { provider: 'mock', model: 'B' }, assembled: undefined });
    await turn(agent);
    expect(await reportOf(host.ctx, agent)).toMatch(/^Last answer: mock\/B, at/);
  });

  it('follows the picker, before the first request and after one', async () => {
    const host = await boot(ABC);
    const agent = await host.agent({ provider: 'mock', model: 'D' });
    const picker = { current: AUTO, assembled: undefined };
    installModelSelection(agent.ctx, picker);
    expect(await reportOf(host.ctx, agent)).toMatch(/^Chain: Auto\n/);
    await turn(agent);
    picker.current = { provider: 'mock', model: 'E' };
    expect(await reportOf(host.ctx, agent)).toMatch(/^Last answer: mock\/A, .*\nChain: none. mock\/E has/);
  });
});

it("the picker shows a chain's present first model and slot", async () => {
  const slotted = { ...ABC.chains[0], id: 'Slotted', timeSlots: allDay(['mock/D']) };
  const host = await boot({ chains: [...ABC.chains, slotted] });
  expect((await host.ctx.llm.listModels('FallbacksChain')).map(({ description }) => description)).toEqual([
    'Starts with mock/A',
    'Starts with mock/D, in the time slot cheap',
  ]);
});
