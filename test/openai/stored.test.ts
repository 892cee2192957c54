import { createFallbacks } from 'fallchain';
import { callOptions, fallbackClient } from 'fallchain/openai';
import { overloaded } from 'fallchain/testing';
import { AzureOpenAI, NotFoundError } from 'openai';
import { describe, expect, it, vi } from 'vitest';
import { clientOf, failureOf, fallbacksOf, messages, mockFetch, model, sse } from './support.ts';

/** Providers that keep what they answer, and give it back at /responses/<id>. */
function storing(scripts = {}, chains = [{ id: 'Auto', entries: ['a/A', 'b/B'] }]) {
  const mock = mockFetch(scripts);
  const stored = new Map();
  const asked = [];
  vi.stubGlobal('fetch', async (url, init) => {
    const { host, pathname, searchParams } = new URL(url);
    if (init.method === 'POST') {
      const reply = await mock.fetch(url, init);
      const body = await reply.clone().json();
      stored.set(`${host} ${body.id}`, body);
      return reply;
    }
    asked.push({ host, headers: Object.fromEntries(init.headers) });
    const response = stored.get(`${host} ${pathname.split('/')[3]}`);
    if (!response) return Response.json({ error: { message: 'No such response.' } }, { status: 404 });
    if (pathname.endsWith('input_items')) return Response.json({ data: [{ id: 'msg_in' }] });
    if (searchParams.get('stream') !== 'true') return Response.json(response);
    const { body, headers } = sse(
      { type: 'response.created', response: { ...response, output: [] } },
      { type: 'response.completed', response },
    );
    return new Response(body, { headers });
  });
  const client = fallbackClient(createFallbacks({ chains, logger: {} }), {
    a: clientOf('a'),
    b: clientOf('b'),
  });
  return { client, asked, create: (name = model) => client.responses.create({ model: name, input: 'Hi' }) };
}

describe('with no default provider', () => {
  it.each([
    ['primary', {}, 'a.test'],
    ['backup', { A: overloaded() }, 'b.test'],
  ])(
    "the %s's response is retrieved, streamed and listed with the ids that it had",
    async (_who, scripts, host) => {
      const { client, create, asked } = storing(scripts);
      const { id, output } = await create();
      expect(await client.responses.retrieve(id)).toMatchObject({ id, output });
      expect(await client.responses.stream({ response_id: id }).finalResponse()).toMatchObject({
        id,
        output,
      });
      expect((await client.responses.inputItems.list(id)).data).toHaveLength(1);
      expect((await (await client.responses.retrieve(id).asResponse()).json()).object).toBe('response');
      expect(asked.map((request) => request.host)).toEqual(Array(4).fill(host));
    },
  );

  const twoChains = [
    { id: 'Auto', entries: ['a/A'] },
    { id: 'Other', entries: ['b/B'] },
  ];

  it("each chain's first entry is asked until one has it", async () => {
    const { client, create } = storing({}, twoChains);
    const { id } = await create('FallbacksChain/Other');
    expect((await client.responses.retrieve(id)).model).toBe('B');
    expect(await failureOf(client.responses.retrieve('resp_none'))).toBeInstanceOf(NotFoundError);
  });

  it("a tenant's key is shown to its own provider alone", async () => {
    const { client, create, asked } = storing({}, twoChains);
    const { id } = await create('FallbacksChain/Other');
    const headers = { Authorization: 'Bearer tenant' };
    await expect(client.responses.retrieve(id, {}, { headers })).rejects.toMatchObject({
      code: 'AMBIGUOUS_CREDENTIALS',
    });
    await client.responses.retrieve(id, {}, callOptions({ headers, credentialProvider: 'b' }));
    expect(asked.map(({ host, headers }) => [host, headers.authorization])).toEqual([
      ['b.test', 'Bearer tenant'],
    ]);
  });

  it("a header written for the primary stays away from the backup's response", async () => {
    const { client, create, asked } = storing({ A: overloaded() });
    await client.responses.retrieve((await create()).id, {}, { headers: { 'x-portkey-config': 'c' } });
    expect(asked[0].headers['x-portkey-config']).toBeUndefined();
  });
});

describe('an Azure client that is tied to one deployment', () => {
  const azure = (options) => new AzureOpenAI({ apiKey: 'key', apiVersion: 'v', ...options });
  const tied = [
    { endpoint: 'https://mock.openai.azure.com', deployment: 'east' },
    { baseURL: 'https://mock.openai.azure.com/openai/deployments/east' },
  ];

  it.each(tied)('is refused for two models: %j', (options) => {
    for (const provider of [azure(options), () => azure(options)])
      expect(() => fallbackClient(fallbacksOf(['azure/A', 'azure/B']), { azure: provider })).toThrow(
        'deployment',
      );
  });

  it('serves one model, and a function can give each its own', async () => {
    const mock = mockFetch({ A: overloaded() });
    const each = (deployment) => azure({ ...tied[0], deployment });
    const client = fallbackClient(fallbacksOf(['one/A', 'each/A', 'each/B']), { one: azure(tied[0]), each });
    await client.chat.completions.create({ model, messages });
    expect(mock.requests().map(({ url }) => url.split('/')[5])).toEqual(['east', 'A', 'B']);
  });
});
