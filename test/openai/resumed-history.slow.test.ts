import { describe, expect, it, vi } from 'vitest';
import { Conversation, open } from '../history/conversation.ts';
import { openaiChat, openaiResponses } from '../history/hosts/openai.ts';

const BREAKS = { reasoning: /Thought/, text: /Said/ };

/** Ends the account's next stream after the first event that matches, and takes back all that it had issued. */
function breakOnce(account, pattern) {
  const { fetch } = account;
  const spy = vi.spyOn(account, 'fetch').mockImplementationOnce(async (request) => {
    const response = await fetch.call(account, request);
    const frames = (await response.text()).split(/(?<=\n\n)/);
    const last = frames.findIndex((frame) => pattern.test(frame) || BREAKS.text.test(frame));
    const issued = account.issued.bind(account);
    account.issued = (value) => issued(value) && !frames.join('').includes(JSON.stringify(value));
    spy.mockRestore();
    return new Response(frames.slice(0, last + 1).join(''), response);
  });
}

describe.each([openaiChat, openaiResponses])('$name', (host) => {
  const pairs = host.vendors.flatMap((first) => host.vendors.map((second) => [first, second]));

  it.each(pairs)('a turn begun on %s and finished on %s is taken by every route', async (first, second) => {
    for (const pattern of Object.values(BREAKS)) {
      for (const next of ['a', 'b', 'c']) {
        const accounts = open(host, first, second, host.vendors.at(-1));
        const conversation = new Conversation(host, accounts, { stream: true, reloads: true });
        await conversation.play('a1');
        breakOnce(accounts[0], pattern);
        await conversation.play(`a1 ${next}0 ? a0`);
        expect(accounts.flatMap(({ refusals }) => refusals)).toEqual([]);
        expect(accounts[1].bodies[0]).toBeDefined();
        expect(accounts[0].bodies.at(-1)).toMatch(/Said (?:a2\. \(continued|b1)/);
        expect(accounts.flatMap(({ bodies }) => bodies).join()).not.toContain('fallchain');
        expect(JSON.stringify(conversation.history)).not.toContain('<resume>');
      }
    }
  });
});
