import { describe, expect, test } from 'vitest';
import { Conversation, HOSTS, modeName, modesOf, open } from './conversation.ts';
import { langchainEvents } from './hosts/langchain.ts';
import { FULL, sample } from './sample.ts';

/** Switches in the middle of a tool loop and returns within it, then does so again for a second question. */
const THERE_AND_BACK = 'a2 b1 b2 a1 a0 ? b1 a0';

const pairsOf = ({ vendors }) => vendors.flatMap((first) => vendors.map((second) => [first, second]));

function expectNothingLost(host, account) {
  const body = account.bodies.at(-1);
  const own = account.vendor === 'responses' && host.name === 'AI SDK' ? /^a/ : /^$/;
  // The AI SDK names a Responses account's own turns by reference.
  for (const tag of ['a1', 'b1', 'b2', 'a2', 'b3']) {
    expect(body).toContain(`found-asked-${tag}-0`);
    if (own.test(tag)) continue;
    expect(body.split(`asked-${tag}-0`)).toHaveLength(3);
    expect(body).toContain(`Said ${tag}.`);
  }
}

describe.each([...HOSTS, langchainEvents])('$name', (host) => {
  describe.each(modesOf(host).map((stream) => [modeName(stream), stream]))('%s', (_name, stream) => {
    test.each(sample(pairsOf(host), 4, `${host.name} ${stream}`))(
      '%s to %s and back',
      async (first, second) => {
        const [a, b] = open(host, first, second);
        await new Conversation(host, [a, b], { stream, reloads: true }).play(THERE_AND_BACK);
        expect([...a.refusals, ...b.refusals]).toEqual([]);
        expect([a.bodies.length, b.bodies.length]).toEqual([4, 3]);
        expectNothingLost(host, a);
        expect(a.bodies.join()).not.toMatch(/sealed-b|_b-mock|fallchain/);
        expect(b.bodies.join()).not.toMatch(/sealed-a|_a-mock|fallchain/);
      },
    );
  });
});

/** Who refuses the conversation when its history is sent as it is. A later route may still answer it. */
async function refuserWithoutFitting(host, first, second) {
  const [a, b] = open(host, first, second);
  const talk = new Conversation(host, [a, b], { fitHistory: false });
  const error = await talk.play(THERE_AND_BACK).then(
    () => undefined,
    (thrown) => thrown,
  );
  if (a.refusals.length + b.refusals.length > 0) return 'a provider';
  return error && 'a package';
}

// These show that the accounts are strict, so that the tests above cannot pass by accident.
describe.each(HOSTS)('$name, without fitting', (host) => {
  test('two accounts of a vendor that seals its turns refuse the same conversation', async () => {
    const vendor = host.vendors.find((name) => /^(?:responses|anthropic|gemini)/.test(name));
    expect(await refuserWithoutFitting(host, vendor, vendor)).toBe('a provider');
  });

  test.runIf(FULL)('so do these pairs', async () => {
    const refused = {};
    for (const [first, second] of pairsOf(host)) {
      const refuser = await refuserWithoutFitting(host, first, second);
      if (!refuser) continue;
      const name = refuser === 'a package' ? `${second}(by-a-package)` : second;
      refused[first] = `${refused[first] ?? ''} ${name}`.trim();
    }
    expect(refused).toMatchSnapshot();
  });
});
