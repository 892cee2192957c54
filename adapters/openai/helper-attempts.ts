import type { OpenAI } from 'openai';
import type { AttemptRecord } from '../../src/index.ts';
import { attachAttempts } from '../../src/internal.ts';

interface Runner {
  controller: AbortController;
  finalChatCompletion?(): Promise<unknown>;
  finalResponse?(): Promise<unknown>;
}

/** A helper sends each of its requests with its own signal, which is how they are told from others. */
const attemptsBySignal = new WeakMap<AbortSignal, AttemptRecord[]>();

export function noteHelperAttempts(
  signal: AbortSignal | null | undefined,
  attempts: readonly AttemptRecord[],
): void {
  if (signal) attemptsBySignal.get(signal)?.push(...attempts);
}

function follow(runner: Runner): Runner {
  const attempts: AttemptRecord[] = [];
  attemptsBySignal.set(runner.controller.signal, attempts);
  attachAttempts(runner, attempts);
  const name = runner.finalResponse ? 'finalResponse' : 'finalChatCompletion';
  const final = runner[name];
  runner[name] = async () => {
    const answer = await final?.call(runner);
    attachAttempts(answer, attempts);
    return answer;
  };
  return runner;
}

function followHelper<Name extends string>(resource: Record<Name, unknown>, name: Name): void {
  const helper = resource[name] as (...parameters: unknown[]) => Runner;
  resource[name] = (...parameters: unknown[]): Runner => follow(helper.apply(resource, parameters));
}

/** Makes `attemptsOf` answer for `.stream()` and `.runTools()`, which build their results themselves. */
export function followHelpers({ chat, responses }: OpenAI): void {
  followHelper(chat.completions, 'stream');
  followHelper(chat.completions, 'runTools');
  followHelper(responses, 'stream');
}
