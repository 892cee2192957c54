import type { Answer, MockRequest } from './types.ts';

/** An answer with its defaults filled in, ready for a wire to write. */
export interface Reply {
  /** Unique within one mock. Wires add their own prefixes. */
  id: string;
  model: string;
  text: string;
  pieces: Iterable<string>;
  reasoning: string;
  signature: string;
  toolCalls: { id: string; name: string; input: unknown; json: string }[];
  usage: { input: number; output: number };
  finish: 'stop' | 'tools' | 'length';
  done: boolean;
}

const CHARACTERS_PER_TOKEN = 4;

function* split(text: string, count: number): Generator<string> {
  // By code point, so that no piece holds half of an emoji.
  const characters = Array.from(text);
  const pieces = Math.min(count, characters.length);
  const edge = (index: number): number => Math.floor((index * characters.length) / pieces);
  for (let index = 0; index < pieces; index++) yield characters.slice(edge(index), edge(index + 1)).join('');
}

function tokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

export function toReply(answer: Answer, request: MockRequest, serial: number): Reply {
  const { reasoning = '', chunks = 3 } = answer;
  if (!(chunks >= 1)) throw new RangeError(`chunks must be 1 or more, not ${chunks}`);
  const id = `mock${serial}`;
  const toolCalls = (answer.toolCalls ?? []).map(({ name, input = {}, id: chosen }, index) => ({
    id: chosen ?? `call_${id}_${index}`,
    name,
    input,
    json: JSON.stringify(input),
  }));
  const text = answer.text ?? (reasoning || toolCalls.length ? '' : `Answer from ${request.model}.`);
  const output = reasoning + text + toolCalls.map((call) => call.json).join('');
  const stop = toolCalls.length ? 'tools' : 'stop';
  return {
    id,
    model: request.model,
    text,
    pieces: split(text, chunks),
    reasoning,
    signature: answer.signature ?? (reasoning ? `signature-${id}` : ''),
    toolCalls,
    usage: answer.usage ?? { input: tokens(request.rawBody), output: tokens(output) },
    finish: answer.truncated ? 'length' : stop,
    done: answer.done ?? true,
  };
}
