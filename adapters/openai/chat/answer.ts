import type { Written, WrittenCall } from '../types.ts';
import { type Call, type Choice, type Completion, type Content, textIn } from './read.ts';

function joinCall(call: Call | undefined, { id, type, function: called, custom }: Call): Call {
  const joined: Call = { id: call?.id ?? id, type: call?.type ?? type ?? 'function' };
  if (joined.type === 'custom') {
    const input = (call?.custom?.input ?? '') + (custom?.input ?? '');
    return { ...joined, custom: { name: custom?.name || call?.custom?.name, input } };
  }
  const json = (call?.function?.arguments ?? '') + (called?.arguments ?? '');
  return { ...joined, function: { name: called?.name || call?.function?.name, arguments: json } };
}

function joinDelta(message: Content, delta: Content, calls: Map<unknown, Call>): void {
  const text = textIn(delta);
  if (text) message.content = (message.content ?? '') + text;
  if (delta.refusal) message.refusal = (message.refusal ?? '') + delta.refusal;
  if (delta.function_call) {
    const called = joinCall(
      { function: message.function_call ?? undefined },
      { function: delta.function_call },
    );
    message.function_call = called.function;
  }
  for (const call of delta.tool_calls ?? []) {
    // Gemini gives whole calls, with no index.
    const key = call.index ?? call.id ?? [...calls.keys()].at(-1);
    calls.set(key, joinCall(calls.get(key), call));
  }
}

/** The choices of the completion that a stream's chunks make. */
export function assemble(chunks: readonly Completion[]): Completion {
  const choices = new Map<number, { choice: Choice; message: Content; calls: Map<unknown, Call> }>();
  for (const { index = 0, delta, finish_reason } of chunks.flatMap((chunk) => chunk?.choices ?? [])) {
    const joined = choices.get(index) ?? { choice: { index }, message: { content: null }, calls: new Map() };
    choices.set(index, joined);
    if (delta) joinDelta(joined.message, delta, joined.calls);
    if (finish_reason) joined.choice = { index, finish_reason };
  }
  return {
    choices: [...choices.values()].map(({ choice, message, calls }) => ({
      ...choice,
      message: calls.size > 0 ? { ...message, tool_calls: [...calls.values()] } : message,
    })),
  };
}

const writtenCall = ({ id, function: called, custom }: Call): WrittenCall => ({
  id,
  name: (custom ?? called)?.name ?? '',
  text: (custom ? custom.input : called?.arguments) ?? '',
  takesJson: !custom,
});

export const writtenIn = ({ choices = [] }: Completion): Written[] =>
  choices.map(({ message }) => ({
    text: textIn(message),
    calls: (message?.function_call ? [{ function: message.function_call }] : (message?.tool_calls ?? [])).map(
      writtenCall,
    ),
  }));
