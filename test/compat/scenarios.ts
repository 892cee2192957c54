import { answer, cut, overloaded, reset, stall, startMockProvider, streamError } from 'fallchain/testing';
import { beforeAll, expect, test } from 'vitest';

const TEXT = 'Oslo is the capital of Norway, and Bergen is its second city.';
const HEDGE = { hedgeAfterMs: 500 };
const switched = [{ code: 'SERVER' }, expect.not.objectContaining({ code: expect.anything() })];
const hedged = [{}, { hedge: true }];

const ON_EACH_API = [
  { name: 'a plain call fails over', kind: 'plain', fault: overloaded(), attempts: switched },
  { name: 'a stream fails over', kind: 'stream', fault: overloaded(), attempts: switched },
  { name: 'an error inside a stream fails over', kind: 'stream', fault: streamError(), attempts: switched },
  { name: 'a named chain fails over', kind: 'named', fault: overloaded(), attempts: switched },
  {
    name: 'a reset connection fails over',
    kind: 'plain',
    fault: reset(),
    // Deno's own fetch sends a request again when a connection that it reused is reset.
    mayResend: true,
    attempts: [{ code: 'TRANSPORT' }, {}],
  },
  { name: 'a silent call is hedged', kind: 'plain', fault: stall(), policy: HEDGE, attempts: hedged },
  {
    name: 'a silent stream is hedged',
    kind: 'stream',
    fault: stall('preamble'),
    policy: HEDGE,
    attempts: hedged,
  },
  {
    name: 'a cut stream is resumed',
    kind: 'stream',
    fault: cut('text', { text: TEXT, pauseMs: 300 }),
    attempts: [{ code: 'TRANSPORT' }, { resumed: true }],
  },
];

const SCENARIOS = [
  ...['chat', 'responses'].flatMap((api) =>
    ON_EACH_API.map((scenario) => ({ ...scenario, api, output: TEXT })),
  ),
  {
    name: 'a call fails over',
    kind: 'embed',
    api: 'embeddings',
    fault: overloaded(),
    attempts: switched,
    output: 8,
  },
].map((scenario, index) => ({ ...scenario, model: `model-${index}` }));

const providerOf = ({ url }) => new URL(url).pathname.split('/')[1];

/** Adds a test for each scenario. `makeCalls(calls)` makes the calls elsewhere, and gives their outcomes. */
export function testScenarios(makeCalls) {
  let mock;
  let outcomes;
  beforeAll(async () => {
    mock = await startMockProvider();
    for (const { model, fault } of SCENARIOS)
      mock.script({
        [model]: (request) => (providerOf(request) === 'primary' ? fault : answer({ text: TEXT })),
      });
    const calls = SCENARIOS.map(({ kind, api, model, policy = {} }) => ({
      kind,
      api,
      model,
      policy,
      url: mock.url,
    }));
    outcomes = await makeCalls(calls).finally(() => mock.close());
  });

  for (const [index, { api, name, model, output, attempts, mayResend }] of SCENARIOS.entries()) {
    test(`${api}: ${name}`, () => {
      expect(outcomes[index].error).toBeUndefined();
      expect(outcomes[index]).toMatchObject({ output, attempts });
      const called = mock.requests(model).map(providerOf);
      expect(mayResend ? [...new Set(called)] : called).toEqual(['primary', 'backup']);
    });
  }
}
