import {
  bears,
  type Client,
  type HistoryView,
  MIXED,
  type Need,
  OTHER_TURN,
  PORTABLE_FIELDS,
  type Route,
  type Turn,
  USER_TURN,
} from '../../../src/internal.ts';
import type { AssistantPart, Member, Message, Params } from '../types.ts';
import { needsOf, soleSummaryIn } from './needs.ts';
import { continuesStampedId, stampOf } from './stamps.ts';

function sealOf({ providerOptions }: AssistantPart): string | undefined {
  for (const provider in providerOptions) {
    if (provider === 'fallchain') continue;
    const fields = providerOptions[provider];
    for (const name in fields) {
      const value = fields[name];
      if (value != null && !PORTABLE_FIELDS.has(name))
        return typeof value === 'string' ? value : JSON.stringify(value);
    }
  }
  return undefined;
}

function turnOf(message: Message, soleSummary: AssistantPart | undefined): Turn {
  if (message.role === 'system') return OTHER_TURN;
  if (message.role === 'user') return USER_TURN;
  const callIds: string[] = [];
  if (message.role === 'tool') {
    for (const part of message.content) if (part.type === 'tool-result') callIds.push(part.toolCallId);
    return { role: 'tool', callIds };
  }
  let stamp: string | undefined;
  let seal: string | undefined;
  let hasReasoning = false;
  for (const part of message.content) {
    const own = stampOf(part);
    if (own !== undefined) stamp = stamp === undefined || stamp === own ? own : MIXED;
    seal ??= sealOf(part);
    if (part.type === 'reasoning') hasReasoning = true;
    if (part.type === 'tool-call' && !part.providerExecuted) callIds.push(part.toolCallId);
  }
  const held = soleSummary !== undefined && message.content.includes(soleSummary);
  return { role: 'assistant', callIds, stamp, seal, hasReasoning, held };
}

export class PromptView implements HistoryView<Member> {
  readonly #params: Params;

  constructor(params: Params) {
    this.#params = params;
  }

  clientOf(route: Route<Member>): Client {
    return route.target.client;
  }

  isAllBy(stamp: string, orUnstamped: boolean): boolean {
    const { prompt, providerOptions } = this.#params;
    for (let at = 0; at < prompt.length; at++) {
      const message = prompt[at] as Message;
      if (message.role !== 'assistant') continue;
      const { content } = message;
      let known = orUnstamped;
      for (let index = 0; index < content.length; index++) {
        const written = stampOf(content[index] as AssistantPart);
        if (written === undefined) continue;
        if (!bears(written, stamp)) return false;
        known = true;
      }
      if (!known) return false;
    }
    return !continuesStampedId(providerOptions);
  }

  turns(): Turn[] {
    const { prompt } = this.#params;
    const soleSummary = soleSummaryIn(prompt);
    return prompt.map((message) => turnOf(message, soleSummary));
  }

  needs(route: Route<Member>, routeList: readonly Route<Member>[]): Need[] {
    return needsOf(this.#params, route, routeList);
  }
}
