import type { OpenAI } from 'openai';
import { isObject } from '../../src/classify/read.ts';
import type { AnswerProgress, ChunkSource, ModelKind, StreamRequest } from '../../src/internal.ts';
import { parsedOrText, strayBodyError } from './errors.ts';
import { ClientRequest } from './request.ts';
import type { Api, Attempt, StreamState } from './types.ts';

// The endpoints that are not for language models.

interface Result {
  type?: string;
  data?: unknown;
  usage?: { input_tokens?: number; prompt_tokens?: number; output_tokens?: number } | null;
}

function readUsage({ usage }: Result, signs: AnswerProgress): void {
  const inputTokens = usage?.input_tokens ?? usage?.prompt_tokens;
  if (inputTokens !== undefined) signs.usage = { inputTokens, outputTokens: usage?.output_tokens ?? 0 };
}

/** Only an empty list is an empty answer: the transcript of silence rightly has no text. */
function readResult(result: Result, signs: AnswerProgress): undefined {
  readUsage(result, signs);
  signs.output = !Array.isArray(result.data) || result.data.length > 0;
  signs.finish = 'stop';
}

function readEvent(event: Result, signs: AnswerProgress): object | undefined {
  if (event.type === 'error') return event;
  readUsage(event, signs);
  signs.output = true;
  // Servers that give their events no type have no finish marker either.
  if (event.type === undefined || /\.(?:completed|done)$/.test(event.type)) signs.finish = 'stop';
  return undefined;
}

const typeOf = (response: Response): string => response.headers.get('content-type') ?? '';
const hasList = (data: unknown): boolean => Array.isArray((data as Result | undefined)?.data);

const apiFor = (kind: ModelKind, isAnswer: Api['isAnswer']): Api => ({
  kind,
  limitFields: [],
  isAnswer,
  readAnswer: readResult,
  chunkReader: () => readEvent,
  namesEvents: true,
});

export const embeddings: Api = apiFor('embedding', hasList);
export const images: Api = apiFor('image', hasList);
export const speech: Api = apiFor('speech', (_data, response) => !/json|html/.test(typeOf(response)));
export const transcription: Api = apiFor('transcription', (data, response) =>
  typeof data === 'string' ? !typeOf(response).includes('html') : isObject(data) && !Array.isArray(data),
);

/** Speech is a stream of bytes, so a route that breaks or stalls before its first sound is replaced. */
export class SpeechRequest extends ClientRequest implements StreamRequest<OpenAI, Uint8Array> {
  async open(attempt: Attempt): Promise<ChunkSource<Uint8Array>> {
    const { data, props } = await this.start(attempt);
    const { response } = props;
    attempt.state = { props } satisfies StreamState;
    attempt.signs.headers = response.headers;
    if (!response.body || !this.api.isAnswer(data, response))
      throw strayBodyError(parsedOrText(await response.text()), response);
    const reader = response.body.getReader();
    const next = async (): Promise<{ done: boolean; value?: Uint8Array }> => {
      const step = await reader.read();
      if (step.done) attempt.signs.finish = 'stop';
      return step;
    };
    return { next, return: () => reader.cancel() };
  }

  observe(bytes: Uint8Array, { signs }: Attempt): void {
    if (bytes.length > 0) signs.output = true;
  }
}
