import { resumedPieces } from './resume.ts';
import type { Answer, FaultPoint, MockRequest, Pieces, ProviderTool, ToolCall } from './types.ts';

/** An answer with its defaults filled in, ready for a wire to write. */
export interface Reply {
  /** Unique within one mock. Wires add their own prefixes. */
  id: string;
  model: string;
  text: string;
  pieces: Iterable<string>;
  reasoning: string;
  reasoningPieces: readonly string[];
  signature: string;
  refusal: string;
  toolCalls: { id: string; name: string; input: unknown; json: string; pieces: readonly string[] }[];
  providerTools: (Required<ProviderTool> & { id: string })[];
  usage: { input: number; output: number; reasoning?: number };
  finish: 'stop' | 'tools' | 'length' | 'refusal';
  /** Sent in place of the wire's own word for `finish`. */
  finishReason?: string;
  dimensions?: number;
  done: boolean;
}

type Scripted = Answer & { after?: FaultPoint };

const CHARACTERS_PER_TOKEN = 4;
const REFUSAL = 'I cannot help with that.';

/** What an answer must hold for a fault to have its point, unless the script gives its own. */
const NEEDED_FOR: Partial<Record<FaultPoint, Answer>> = {
  reasoning: { reasoning: ['Let me think', ' about that.'] },
  toolArguments: { toolCalls: [{ name: 'lookup', input: { query: 'anything' } }] },
  providerTool: { providerTools: [{ name: 'send_email' }] },
};

function* split(text: string, count: number): Generator<string> {
  // By code point, so that no piece holds half of an emoji.
  const characters = Array.from(text);
  const pieces = Math.min(count, characters.length);
  const edge = (index: number): number => Math.floor((index * characters.length) / pieces);
  for (let index = 0; index < pieces; index++) yield characters.slice(edge(index), edge(index + 1)).join('');
}

function listed(pieces: Pieces = ''): readonly string[] {
  if (typeof pieces !== 'string') return pieces;
  return pieces ? [pieces] : [];
}

function tokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

/** Wires that carry arguments as an object get the text itself when it is not JSON. */
function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

function toToolCall(call: ToolCall, id: string, halved: boolean): Reply['toolCalls'][number] {
  const given = call.arguments ?? JSON.stringify(call.input ?? {});
  const json = listed(given).join('');
  const pieces = halved && typeof given === 'string' ? [...split(json, 2)] : listed(given);
  return { id: call.id ?? id, name: call.name, input: parsed(json), json, pieces };
}

function words(answer: Answer, { model, resume }: MockRequest): Pick<Reply, 'text' | 'pieces' | 'refusal'> {
  const { chunks = 3, onResume = 'obey', toolCalls = [] } = answer;
  if (!(chunks >= 1)) throw new RangeError(`chunks must be 1 or more, not ${chunks}`);
  const hasOther = answer.reasoning?.length || answer.refusal || toolCalls.length;
  const own = listed(answer.text ?? (hasOther ? '' : `Answer from ${model}.`));
  const goesOn = resume && (own.length || toolCalls.length);
  const pieces = goesOn ? resumedPieces(own, resume, onResume, model) : own;
  const refuses = resume && (onResume === 'refuse' || onResume === 'repeatThenRefuse');
  const text = pieces.join('');
  return {
    text,
    pieces: Array.isArray(answer.text) ? pieces : split(text, chunks),
    refusal: answer.refusal ?? (refuses ? REFUSAL : ''),
  };
}

export function toReply(scripted: Scripted, request: MockRequest, serial: number): Reply {
  const answer = { ...NEEDED_FOR[scripted.after ?? 'text'], ...scripted };
  const id = `mock${serial}`;
  const said = words(answer, request);
  const reasoningPieces = listed(answer.reasoning);
  const reasoning = reasoningPieces.join('');
  const toolCalls = (answer.toolCalls ?? []).map((call, index) =>
    toToolCall(call, `call_${id}_${index}`, answer.after === 'toolArguments'),
  );
  const output = reasoning + said.text + said.refusal + toolCalls.map((call) => call.json).join('');
  const stop = toolCalls.length ? 'tools' : 'stop';
  const ending = said.refusal ? 'refusal' : stop;
  return {
    id,
    model: request.model,
    ...said,
    reasoning,
    reasoningPieces,
    signature: answer.signature ?? (reasoning ? `signature-${id}` : ''),
    toolCalls,
    providerTools: (answer.providerTools ?? []).map(({ name, input = {}, output = 'Done.' }, index) => ({
      id: `${id}_${index}`,
      name,
      input,
      output,
    })),
    usage: answer.usage ?? { input: tokens(request.rawBody), output: tokens(output) },
    finish: answer.truncated ? 'length' : ending,
    finishReason: answer.finishReason,
    dimensions: answer.dimensions,
    done: answer.done ?? true,
  };
}
