import { maybeParseResponse } from 'openai/lib/ResponsesParser';
import { textOf } from '../history/parts.ts';
import { responsesHistory } from '../history/responses.ts';
import { turnsIn } from '../history/view.ts';
import type { Api, OutputFormat, Written, WrittenCall } from '../types.ts';
import { endsResponse, ITEM_DONE, type OutputItem, type WireEvent, type WireResponse } from './events.ts';
import { readEvent, readResponse } from './read.ts';
import { responsesResumer } from './resume.ts';
import { ResponseTranscript } from './transcript.ts';

/** Some servers leave the output out of their last event. */
function assemble(events: readonly WireEvent[]): WireResponse {
  const response = events.findLast(endsResponse)?.response;
  if (response?.output?.length) return response;
  return {
    ...response,
    output: events.flatMap((event) => (event?.type === ITEM_DONE && event.item ? [event.item] : [])),
  };
}

function writtenCall({ type, call_id, name, arguments: json, input }: OutputItem): WrittenCall[] {
  if (type !== 'function_call' && type !== 'custom_tool_call') return [];
  const takesJson = type === 'function_call';
  return [{ id: call_id ?? undefined, name: String(name), text: String(json ?? input ?? ''), takesJson }];
}

function writtenIn({ output }: WireResponse): Written[] {
  const items = output ?? [];
  const parts = items.flatMap(({ type, content }) => (type === 'message' && content) || []);
  return [
    { text: textOf(parts.filter(({ type }) => type === 'output_text')), calls: items.flatMap(writtenCall) },
  ];
}

export const responses: Api = {
  kind: 'language',
  limitFields: ['max_output_tokens'],
  isAnswer: (data) => Array.isArray((data as WireResponse | undefined)?.output),
  readAnswer: readResponse,
  chunkReader: () => readEvent,
  namesEvents: true,
  language: {
    history: responsesHistory,
    followsToolResult: ({ input }) => Array.isArray(input) && /_output$/.test(input.at(-1)?.type),
    formatOf: ({ text }) => (text as { format?: OutputFormat } | undefined)?.format,
    // OpenAI looks for the word "JSON" in the input, and not in `instructions`.
    withFormat: (body, format, instruction) => ({
      ...body,
      text: { ...(body.text as object), format },
      input: [{ role: 'system', content: instruction }, ...turnsIn(body.input)],
    }),
    wantsLogprobs: ({ top_logprobs, include }) =>
      Boolean(top_logprobs) || (Array.isArray(include) && include.includes('message.output_text.logprobs')),
    assemble,
    writtenIn,
    validate: maybeParseResponse,
    transcript: () => new ResponseTranscript(),
    resumer: responsesResumer as never,
  },
};

export const inputTokens: Api = {
  ...responses,
  isAnswer: (data) => typeof Object(data).input_tokens === 'number',
  readAnswer: (_count, signs) => {
    signs.output = true;
    return undefined;
  },
};
