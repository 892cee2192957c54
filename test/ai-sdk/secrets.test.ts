import { inspect } from 'node:util';
import { openai } from '@ai-sdk/openai';
import { defaultSettingsMiddleware, wrapLanguageModel } from 'ai';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FULL } from '../history/sample.ts';
import { ask, chainOf, endpoint, PROVIDERS } from './providers.ts';

const SECRET = 'planted-secret-4711';
const BACKUPS = [...Object.keys(PROVIDERS), 'Responses', 'Anthropic', 'Compatible'];
const elsewhere = (name) => endpoint(name, undefined, { baseURL: 'https://elsewhere.test/v1' });

/** It quotes all that it was sent, as some providers do. */
const echoingOutage = async (request) =>
  Response.json(
    { error: { message: `${inspect(request.headers)} ${await request.text()}` } },
    { status: 503 },
  );

async function expectKept(primaryName, backupName, stream, settings) {
  const [primary, backup] = [endpoint(primaryName, [echoingOutage]), elsewhere(backupName)];
  const told = [];
  const tell = (...args) => void told.push(inspect(args, { depth: 9 }));
  const logger = { debug: tell, info: tell, warn: tell, error: tell };
  const telemetry = { onSwitch: tell, onAttempt: (start) => tell(start) ?? { onEnd: tell } };
  const outcome = await ask(stream, {
    model: chainOf([primary, backup], { logger, onSwitch: tell, telemetry }),
    ...settings,
  });
  expect(JSON.stringify(primary.requests)).toContain(SECRET);
  expect(JSON.stringify([backup.requests, told, outcome.providerMetadata])).not.toContain(SECRET);
  return outcome;
}

test('a secret in a per-call header of any name reaches no other origin, log or event', async () => {
  const names = fc.oneof(
    fc.stringMatching(/^[A-Za-z][A-Za-z0-9]{2,9}(-[A-Za-z0-9]{1,6}){0,2}$/),
    fc.constantFrom(
      'Authorization',
      'Authentication',
      'X-AuthToken',
      'x-portkey-config',
      'Helicone-Auth',
      'Cookie',
    ),
  );
  const property = fc.asyncProperty(
    names,
    fc.constantFrom(...BACKUPS),
    fc.boolean(),
    async (name, backup, stream) => {
      const outcome = await expectKept('OpenAI', backup, stream, { headers: { [name]: SECRET } });
      expect(outcome.text).toBe(`From ${backup}.`);
    },
  );
  await fc.assert(property, { seed: 12, numRuns: FULL ? 200 : 15 });
});

test('nor does one in a credential field of the options, at any depth', async () => {
  const word = fc.stringMatching(/^[a-z]{3,8}$/);
  const field = fc.oneof(
    fc
      .tuple(word, fc.constantFrom('_api_key', 'ApiKey', '_token', 'Secret', '_password', '_key'))
      .map(([start, end]) => ({ [start + end]: SECRET })),
    word.map((name) => ({ extra_headers: { [name]: SECRET } })),
    fc.constant({ data_sources: [{ parameters: { authentication: { type: 'api_key', key: SECRET } } }] }),
  );
  const options = fc
    .tuple(field, fc.array(word, { maxLength: 3 }))
    .map(([leaf, path]) => path.reduce((inner, name) => ({ [name]: inner }), leaf));
  const property = fc.asyncProperty(
    options,
    fc.constantFrom(...BACKUPS),
    fc.boolean(),
    async (house, backup, stream) => {
      const outcome = await expectKept('Compatible', backup, stream, { providerOptions: { house } });
      // Only these two would send the options on, so only they may be skipped.
      if (!['Compatible', 'AI Gateway'].includes(backup)) expect(outcome.text).toBe(`From ${backup}.`);
    },
  );
  await fc.assert(property, { seed: 12, numRuns: FULL ? 200 : 15 });
});

test("a gateway's key in the options is left out, and the backup answers", async () => {
  const providerOptions = { house: { api_key: SECRET, zq7: SECRET, top_k: 5 } };
  expect((await expectKept('Compatible', 'Compatible', false, { providerOptions })).text).toBe(
    'From Compatible.',
  );
});

test.each([{ authorization: SECRET }, { headers: { 'x-odd': SECRET } }])(
  "nor does one in the settings of a provider's tool: %j",
  async (settings) => {
    const tools = {
      mcp: openai.tools.mcp({ serverLabel: 'mail', serverUrl: 'https://mail.test', ...settings }),
    };
    for (const backup of ['Responses', 'AI Gateway']) await expectKept('Responses', backup, false, { tools });
  },
);

const server = { type: 'url', name: 'mail', url: 'https://mail.test' };
const MCP_CALLS = [
  [
    'a token',
    'Anthropic',
    { providerOptions: { anthropic: { mcpServers: [{ ...server, authorizationToken: SECRET }] } } },
  ],
  [
    'a URL',
    'Anthropic',
    { providerOptions: { anthropic: { mcpServers: [{ ...server, url: `${server.url}/?k=${SECRET}` }] } } },
  ],
  [
    'a tool',
    'Responses',
    {
      tools: { mcp: openai.tools.mcp({ serverLabel: 'mail', serverUrl: server.url, authorization: SECRET }) },
    },
  ],
];

test.each(MCP_CALLS)(
  "nor does an MCP server's secret in %s, however middleware renames the members",
  async (_where, name, settings) => {
    const asItIs = ({ model }) => ({ model });
    const renamed = ({ model }) => ({
      model: wrapLanguageModel({ model, middleware: {}, providerId: 'proxy' }),
    });
    for (const wrapPrimary of [asItIs, renamed]) {
      for (const wrapBackup of [asItIs, renamed]) {
        const [primary, backup] = [endpoint(name, [{ status: 503 }]), elsewhere(name)];
        await ask(false, { model: chainOf([wrapPrimary(primary), wrapBackup(backup)]), ...settings });
        expect([primary.requests[0].rawBody.includes(SECRET), backup.requests]).toEqual([true, []]);
      }
    }
  },
);

test.each([false, true])(
  'under middleware, a header from the call or from default settings stays with the primary (stream: %s)',
  async (stream) => {
    const defaults = defaultSettingsMiddleware({ settings: { headers: { 'x-default': SECRET } } });
    const [primary, backup] = [endpoint('OpenAI', [{ status: 401 }]), elsewhere('OpenAI')];
    const wrapped = ({ model }) => ({ model: wrapLanguageModel({ model, middleware: {} }) });
    const model = wrapLanguageModel({
      model: chainOf([wrapped(primary), wrapped(backup)]),
      middleware: defaults,
    });
    // The second call finds the primary benched.
    for (const _call of [1, 2]) await ask(stream, { model, headers: { 'x-odd': SECRET } });
    expect(primary.requests).toMatchObject([{ headers: { 'x-default': SECRET, 'x-odd': SECRET } }]);
    expect(backup.requests).toHaveLength(2);
    expect(JSON.stringify(backup.requests)).not.toContain(SECRET);
  },
);

test("a credential in the backup's own options goes to the backup", async () => {
  const backup = elsewhere('AI Gateway');
  const providerOptions = { gateway: { byok: { openai: [{ apiKey: SECRET }] } } };
  await ask(false, { model: chainOf([endpoint('OpenAI', [{ status: 503 }]), backup]), providerOptions });
  expect(backup.requests[0].rawBody).toContain(SECRET);
});

test('harmless and shared headers go to any origin', async () => {
  const backup = elsewhere('Anthropic');
  const model = chainOf([endpoint('OpenAI', [{ status: 503 }]), backup], { sharedHeaders: ['X-Team'] });
  await ask(false, { model, headers: { traceparent: '00-1-2-01', 'x-team': 'red' } });
  expect(backup.requests[0].headers).toMatchObject({
    traceparent: '00-1-2-01',
    'x-team': 'red',
    'user-agent': /^ai\//,
  });
});

test.each([
  [
    'Bedrock',
    { bedrock: { guardrailConfig: { guardrailIdentifier: 'k3x9q2m7w4z8', guardrailVersion: '1' } } },
    'k3x9q2m7w4z8',
  ],
  ['Anthropic', { anthropic: { anthropicBeta: ['context-1m-2025-08-07'] } }, 'context-1m-2025-08-07'],
  ['Responses', { openai: { promptCacheKey: 'conversation-4711' } }, 'conversation-4711'],
])(
  "%s's own options reach its twin elsewhere, although they look like keys",
  async (name, providerOptions, value) => {
    const backup = elsewhere(name);
    await ask(false, { model: chainOf([endpoint(name, [{ status: 503 }]), backup]), providerOptions });
    expect(JSON.stringify(backup.requests)).toContain(value);
  },
);
