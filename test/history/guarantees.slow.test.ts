import { describe, expect, test } from 'vitest';
import { Conversation, deepFreeze, HOSTS, modeName, modesOf, open } from './conversation.ts';

const turnsOf = (body) => {
  const { messages, input, contents } = JSON.parse(body);
  return (messages ?? input ?? contents).map((turn) => JSON.stringify(turn));
};

/** LangChain's packages do not send these their own reasoning or signatures, so the bare model is refused. */
const bareFails = (host, vendor) => host.name === 'LangChain' && ['deepseek', 'geminiChat'].includes(vendor);

describe.each(HOSTS)('$name', (host) => {
  const cases = host.vendors.flatMap((vendor) =>
    modesOf(host).map((stream) => [vendor, modeName(stream), stream]),
  );
  const contrast = (vendor) =>
    host.vendors.length === 1 ? vendor : vendor === 'other' ? 'deepseek' : 'other';

  test.each(cases.filter(([vendor]) => !bareFails(host, vendor)))(
    'with no switch, %s gets the bytes that the bare model sends (%s)',
    async (vendor, _mode, stream) => {
      const sent = async (options) => {
        const accounts = open(host, vendor, contrast(vendor));
        await new Conversation(host, accounts, { stream, ...options }).play('a2 a1 a0 ? a1 a0');
        return accounts[0].bodies;
      };
      const bare = await sent({ bare: true });
      expect(bare).toHaveLength(5);
      expect(await sent({})).toEqual(bare);
      expect(await sent({ reloads: true })).toEqual(await sent({ bare: true, reloads: true }));
    },
  );

  test.each(host.vendors)('after a switch, each request to %s begins with the one before', async (vendor) => {
    for (const [order, script] of [
      [[vendor, contrast(vendor)], 'a1 b2 b1 a1 a1 a0 ? a1 a0'],
      [[contrast(vendor), vendor], 'a2 a1 b1 b1 b0 ? b1 b0'],
    ]) {
      const accounts = open(host, ...order);
      await new Conversation(host, accounts, { reloads: true }).play(script);
      const bodies = accounts[script.endsWith('a0') ? 0 : 1].bodies.map(turnsOf);
      for (const [at, turns] of bodies.slice(0, -1).entries())
        expect(bodies[at + 1].slice(0, turns.length)).toEqual(turns);
    }
  });

  test.each(host.vendors)("fitting for %s leaves the caller's objects unchanged", async (vendor) => {
    const accounts = open(host, contrast(vendor), vendor);
    const talk = await new Conversation(host, accounts).play('a2 b1');
    const history = deepFreeze(talk.history);
    const before = JSON.stringify(history);
    await talk.play('b1 a0');
    expect(JSON.stringify(history)).toBe(before);
    expect(accounts.flatMap(({ refusals }) => refusals)).toEqual([]);
  });

  const sealing = host.vendors.filter(
    (vendor) => /^(?:responses|anthropic|gemini)/.test(vendor) && !bareFails(host, vendor),
  );
  const twins = sealing.flatMap((vendor) => [
    [vendor, 'key', { url: 'https://a.test' }],
    [vendor, 'endpoint', { key: 'key-a' }],
  ]);

  test.each(twins)(
    '%s under another %s gets only the seals that it issued',
    async (vendor, _what, shared) => {
      const [a, b] = open(host, vendor, [vendor, shared]);
      await new Conversation(host, [a, b], { reloads: true }).play('a1 a0 ? b1 b0 ? a1 a0 ? b0');
      expect([...a.refusals, ...b.refusals]).toEqual([]);
      expect(a.bodies.at(-1)).toMatch(/sealed-a1|rs_a-mock/);
      expect(a.bodies.at(-1)).not.toMatch(/sealed-b|_b-mock/);
      expect(b.bodies.at(-1)).toMatch(/sealed-b|rs_b-mock|msg_b-mock/);
      expect(b.bodies.at(-1)).not.toMatch(/sealed-a|_a-mock/);
    },
  );

  test('a saved conversation goes on in a chain with another order, and no stamp is sent', async () => {
    const [a, b] = open(host, host.vendors[0], contrast(host.vendors[0]));
    const { history } = await new Conversation(host, [a, b], { reloads: true }).play('b2 b0 ?');
    for (const fitHistory of [true, false]) {
      Object.assign(b, { down: false, calls: 0 });
      await host.step(host.chain([b, a], { fitHistory }), history, false);
    }
    expect(b.bodies).toHaveLength(4);
    expect(b.bodies.at(-1)).toBe(b.bodies.at(-2));
    expect(b.bodies.join()).not.toContain('fallchain');
  });
});
