import type { OpenAI } from 'openai';
import { MIXED, type Resumer } from '../../../src/internal.ts';
import { takeOver } from '../take-over.ts';
import type { Attempt, Transcript } from '../types.ts';
import { addUsage } from '../usage.ts';
import { type Choice, type Completion, type Content, textIn } from './read.ts';

export class ChatTranscript implements Transcript {
  id: string | undefined;
  created: number | undefined;
  usage: Completion['usage'];
  hasRole = false;

  note(chunk: Completion): void {
    if (!this.id) {
      this.id = chunk.id;
      this.created = chunk.created;
    }
    if (chunk.usage) this.usage = chunk.usage;
    this.hasRole ||= Boolean(chunk.choices?.[0]?.delta?.role);
  }
}

/** What a model thinks about a request to go on is no part of the answer. */
function withoutReasoning(delta: Content): Content {
  const { reasoning_content, reasoning, reasoning_details, thinking_blocks, ...rest } = delta;
  return Array.isArray(rest.content) ? { ...rest, content: textIn(rest) } : rest;
}

const saysNothing = ({ delta, finish_reason }: Choice): boolean =>
  !finish_reason && !Object.values(delta ?? {}).some(Boolean);

function splice(broken: Attempt, next: Attempt): (chunk: Completion) => Completion[] {
  const seen = takeOver<ChatTranscript>(broken, next);
  const earlierUsage = seen.usage;
  // The turn has two writers, so no route may take it for its own.
  const stamp = next.fitting && MIXED;
  let isStamped = !stamp;

  function spliceChoice(choice: Choice): Choice[] {
    const { role, fallchain: _own, ...rest } = choice.delta ?? {};
    const delta: Content = next.continuation ? withoutReasoning(rest) : rest;
    if (role && !seen.hasRole) delta.role = role;
    if (saysNothing({ ...choice, delta })) return [];
    if (!isStamped) delta.fallchain = stamp;
    isStamped = true;
    if (stamp)
      for (const call of delta.tool_calls ?? []) if (call.id || call.function?.name) call.fallchain = stamp;
    return [{ ...choice, delta }];
  }

  return (chunk) => {
    const choices = chunk?.choices?.flatMap(spliceChoice) ?? [];
    if (choices.length === 0 && !chunk?.usage) return [];
    // A new id would start a new completion in the client's helpers.
    const spliced: Completion = { ...chunk, ...(seen.id && { id: seen.id, created: seen.created }), choices };
    if (chunk.usage) spliced.usage = addUsage(earlierUsage, chunk.usage);
    seen.note(spliced);
    return [spliced];
  };
}

export const chatResumer: Resumer<OpenAI, Completion> = {
  textOf: (chunk) => textIn(chunk?.choices?.[0]?.delta),
  withText: (chunk, content) => ({
    ...chunk,
    choices: chunk.choices?.map((choice) => ({ ...choice, delta: { ...choice.delta, content } })),
  }),
  splice,
};
