import { createFallbacks } from 'fallchain';
import { fallbackChains, withFallbacks } from 'fallchain/langchain';
import { answer, badKey, overloaded, stall } from 'fallchain/testing';
import { createAgent } from 'langchain';
import { expect, test } from 'vitest';
import { ask, called, chatAt, mock, quiet, read, weather } from './support.ts';

function setUp(config = {}) {
  const [switches, lines] = [[], []];
  const fallbacks = createFallbacks({
    chains: [
      { id: 'Auto', entries: ['a/top', 'b/backup'] },
      { id: 'Review', entries: ['a/review', 'b/review-backup'] },
      { id: 'Search', entries: ['a/search', 'b/search-backup'] },
      { id: 'Empty', entries: [] },
    ],
    roles: {
      list: [
        { id: 'reviewer', persona: 'You review.', chain: 'Review' },
        { id: 'scout', persona: 'You search.', chain: 'Search' },
      ],
    },
    onSwitch: (event) => switches.push(event),
    logger: { warn: (line) => lines.push(line) },
    ...config,
  });
  return { chains: fallbackChains(fallbacks, { a: chatAt('a'), b: chatAt('b') }), switches, lines };
}

const dispatching = (...inputs) => [
  answer({ toolCalls: inputs.map((input, index) => ({ id: `call${index}`, name: 'subagent', input })) }),
  'Done.',
];

function parentAgent(chains, options = {}) {
  const model = chains('Auto');
  return createAgent({ model, tools: [chains.subagentTool({ parent: model, ...options })] });
}

const runParent = (chains, options = {}, signal = undefined) =>
  parentAgent(chains, options).invoke(ask(), { signal });
const runChild = ({ model }) => createAgent({ model }).invoke(ask('Work.'));
const toolReply = ({ messages }) => messages.find(({ type }) => type === 'tool').text;

test('a pinned child falls back along the declared chain', async () => {
  mock.script({ top: dispatching({ task: 'Work.' }), cheap: overloaded() });
  const { chains } = setUp({ delegation: { model: 'cheap', fallback_providers: ['b/declared'] } });
  const result = await runParent(chains);
  expect(called()).toEqual(['top', 'cheap', 'declared', 'top']);
  expect(toolReply(result)).toBe('Answer from declared.');
});

test("a model-only pin fails rather than use its parent's backups or its role's chain", async () => {
  mock.script({ top: dispatching({ task: '**Execute as**: reviewer\nWork.' }), cheap: badKey() });
  const result = await runParent(setUp().chains, { pin: { model: 'cheap' } });
  expect(called()).toEqual(['top', 'cheap', 'top']);
  expect(toolReply(result)).toContain('401');
});

test('the child of an empty chain runs on its pin, and is refused without one', async () => {
  const { chains } = setUp();
  const parent = chains('Empty');
  expect(() => chains.delegate({ parent })).toThrow(
    expect.objectContaining({ code: 'EMPTY_EFFECTIVE_CHAIN' }),
  );
  await runChild(chains.delegate({ parent, pin: { provider: 'b', model: 'cheap' } }));
  expect(called()).toEqual(['cheap']);
});

test('a grandchild stays on the pin, whatever header the child writes', async () => {
  const [dispatch, done] = dispatching({ task: '**Execute as**: reviewer\nLook.' });
  mock.script({ top: dispatching({ task: 'Work.' }), private: [dispatch, badKey(), done] });
  const { chains } = setUp();
  await runParent(chains, {
    pin: { model: 'private' },
    tools: (parent) => [chains.subagentTool({ parent })],
  });
  expect(called()).toEqual(['top', 'private', 'private', 'private', 'top']);
  expect(mock.requests('private')[1].rawBody).toContain('You review.');
});

test('concurrent children get their own chains and personas, and their switches carry their roles', async () => {
  mock.script({
    top: dispatching({ task: '**Execute as**: reviewer\nA' }, { task: '**Execute as**: scout\nB' }),
    review: overloaded(),
    search: overloaded(),
  });
  const { chains, switches, lines } = setUp();
  await runParent(chains, { instructions: 'Be brief.' });
  const systemOf = (model) => {
    const { content } = mock.requests(model)[0].body.messages[0];
    return content[0].text ?? content;
  };
  expect([systemOf('review-backup'), systemOf('search-backup')]).toEqual([
    'Be brief.\n\nYou review.',
    'Be brief.\n\nYou search.',
  ]);
  expect(switches.map(({ role, to }) => `${role} ${to}`).sort()).toEqual([
    'reviewer b/review-backup',
    'scout b/search-backup',
  ]);
  expect(lines).toContainEqual(
    expect.stringContaining('chain Review, role reviewer: a/review -> b/review-backup'),
  );
});

test("a model named in the tool call's arguments is no pin", async () => {
  const [dispatch, done] = dispatching({ task: 'Work.', model: 'expensive', pin: { model: 'expensive' } });
  mock.script({ top: [dispatch, overloaded(), done] });
  await runParent(setUp().chains);
  expect(called()).toEqual(['top', 'top', 'backup', 'top']);
});

test("the caller's abort reaches the child", async () => {
  mock.script({ top: dispatching({ task: 'Work.' }), cheap: stall() });
  const controller = new AbortController();
  const run = runParent(setUp().chains, { pin: { model: 'cheap' } }, controller.signal);
  const request = await mock.nextRequest('cheap');
  controller.abort();
  await expect(run).rejects.toMatchObject({ name: 'AbortError' });
  await request.closed;
  expect(called()).toEqual(['top', 'cheap']);
});

test.each([
  ['a chain', (chains) => chains('Auto')],
  ['an inline wrapper', () => withFallbacks(chatAt('a')('top'), [chatAt('b')('backup')], quiet)],
  ['a chain with tools', (chains) => chains('Auto').bindTools([weather])],
  ['an earlier child', (chains) => chains.delegate({ parent: chains('Auto') })],
])('the child of %s inherits its routes and its health', async (_name, makeParent) => {
  mock.script({ top: badKey() });
  const { chains } = setUp();
  const parent = makeParent(chains);
  await (parent.invoke ? parent : parent.model).invoke('Go.');
  await runChild(chains.delegate({ parent }));
  expect(called()).toEqual(['top', 'backup', 'backup']);
  expect(mock.requests().at(-1).rawBody).not.toContain('weather');
});

test('a plain model is a chain of one, which declared fallbacks extend', async () => {
  mock.script({ plain: overloaded() });
  const parent = chatAt('a')('plain');
  await expect(runChild(setUp().chains.delegate({ parent }))).rejects.toMatchObject({ status: 503 });
  await runChild(setUp({ delegation: { fallback_providers: ['b/declared'] } }).chains.delegate({ parent }));
  expect(called()).toEqual(['plain', 'plain', 'declared']);
});

test("a model-only pin never leaves its parent's endpoint for a provider of the same name", () => {
  const chains = fallbackChains(createFallbacks(), { openai: chatAt('public') });
  expect(() => chains.delegate({ parent: chatAt('private')('top'), pin: { model: 'cheap' } })).toThrow(
    /another endpoint/,
  );
});

test('a bad pin fails when the tool is made', () => {
  const { chains } = setUp();
  expect(() => chains.subagentTool({ parent: chains('Auto'), pin: { provider: 'typo' } })).toThrow(
    /no provider is named "typo"/,
  );
});

test("a plain parent's tools do not reach its child", async () => {
  await runChild(setUp().chains.delegate({ parent: chatAt('a')('plain').bindTools([weather]) }));
  expect(mock.requests('plain')[0].rawBody).not.toContain('weather');
});

test("a child's tokens stay out of its parent's stream, and its usage is still reported", async () => {
  mock.script({ top: dispatching({ task: 'Work.' }) });
  const ended = [];
  const handleLLMEnd = ({ generations }) =>
    ended.push(generations[0][0].message.response_metadata.fallchain.route);
  const agent = parentAgent(setUp().chains, { pin: { model: 'cheap' } });
  const stream = agent.stream(ask(), { streamMode: 'messages', callbacks: [{ handleLLMEnd }] });
  expect(await read(stream, ([message]) => (message.type === 'ai' ? message.text : ''))).toEqual({
    text: 'Done.',
  });
  await expect.poll(() => ended).toEqual(['a/top', 'a/cheap', 'a/top']);
});

test.each([
  ['its output limit', answer({ truncated: true }), 1],
  ['maxSteps', () => answer({ toolCalls: [{ name: 'weather', input: { city: 'Oslo' } }] }), 3],
])('a child that stops at %s says so', async (_name, step, calls) => {
  mock.script({ top: dispatching({ task: 'Work.' }), cheap: step });
  const result = await runParent(setUp().chains, { pin: { model: 'cheap' }, tools: [weather], maxSteps: 3 });
  expect(toolReply(result)).toContain('stopped before it had finished');
  expect(mock.count('cheap')).toBe(calls);
});

test("a child stays in its caller's scope", async () => {
  mock.script({ top: dispatching({ task: 'Work.' }), cheap: badKey() });
  const fallbacks = createFallbacks({ chains: [{ id: 'Auto', entries: ['a/top'] }], ...quiet });
  const agent = parentAgent(fallbackChains(fallbacks, { a: chatAt('a') }), { pin: { model: 'cheap' } });
  await agent.invoke(ask(), { configurable: { fallchain: { scope: 'acme' } } });
  expect(fallbacks.status('acme')).toMatchObject([{ route: 'a/cheap' }]);
});
