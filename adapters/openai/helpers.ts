import type { OpenAI } from 'openai';
import type { AttemptRecord } from '../../src/index.ts';
import { attachAttempts, type Served } from '../../src/internal.ts';
import { validateAnswersOf } from './api-promise.ts';
import { label } from './label.ts';

interface Runner {
  controller: AbortController;
  once(event: 'end', listener: () => void): unknown;
  finalChatCompletion?(): Promise<unknown>;
  finalResponse?(): Promise<unknown>;
}

/** The calls that one helper has made. Their lists of attempts grow while a stream is resumed. */
interface Followed {
  readonly runner: Runner;
  readonly calls: (readonly AttemptRecord[])[];
  served?: Served<OpenAI> | undefined;
}

/** A helper sends each of its requests with its own signal, which is how they are told from others. */
const followed = new WeakMap<AbortSignal, Followed>();

export const isHelperCall = (signal: AbortSignal | undefined): boolean =>
  signal !== undefined && followed.has(signal);

function labelAll(value: unknown, { calls, served }: Followed): void {
  label(value, served);
  attachAttempts(value, calls.length === 1 ? (calls[0] as AttemptRecord[]) : calls.flat());
}

export function noteHelperCall(
  signal: AbortSignal | null | undefined,
  attempts: readonly AttemptRecord[],
  served?: Served<OpenAI>,
): void {
  const helper = signal && followed.get(signal);
  if (!helper) return;
  helper.calls.push(attempts);
  helper.served = served;
  labelAll(helper.runner, helper);
}

function follow(runner: Runner): void {
  const helper: Followed = { runner, calls: [] };
  followed.set(runner.controller.signal, helper);
  const name = runner.finalResponse ? 'finalResponse' : 'finalChatCompletion';
  const final = runner[name];
  runner[name] = async () => {
    const answer = await final?.call(runner);
    labelAll(answer, helper);
    return answer;
  };
  runner.once('end', () => labelAll(runner, helper));
}

function after<Name extends string>(
  resource: Record<Name, unknown>,
  name: Name,
  see: (result: never) => void,
): void {
  const helper = resource[name] as (...parameters: unknown[]) => never;
  resource[name] = (...parameters: unknown[]): unknown => {
    const result = helper.apply(resource, parameters);
    see(result);
    return result;
  };
}

/** Wraps the client's helpers, so that their results have attempts and their validators judge each answer. */
export function followHelpers({ chat, responses }: OpenAI): void {
  after(chat.completions, 'stream', follow);
  after(chat.completions, 'runTools', follow);
  after(responses, 'stream', follow);
  after(chat.completions, 'parse', validateAnswersOf);
  after(responses, 'parse', validateAnswersOf);
}
