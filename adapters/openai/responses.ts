import type { Response, ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses';
import type { AnswerProgress } from '../../src/internal.ts';
import { responsesHistory } from './history/responses.ts';
import type { Api } from './types.ts';

function isOutput(item: ResponseOutputItem): boolean {
  switch (item.type) {
    case 'message':
      return item.content?.some((part) => part.type !== 'output_text' || part.text) ?? false;
    case 'reasoning':
      return [...(item.summary ?? []), ...(item.content ?? [])].some((part) => part.text);
    case 'mcp_list_tools':
      return false;
    // A tool that the provider runs may have had effects by the time its item appears.
    default:
      return true;
  }
}

function readAnswer(response: Response, signs: AnswerProgress): object | undefined {
  const { status, usage } = response;
  if (usage) signs.usage = { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens };
  if (status === 'failed') return response.error ?? { message: 'The response failed.' };
  // A background response has been accepted, and another route would run it a second time.
  signs.output ||=
    status === 'queued' || status === 'in_progress' || Boolean(response.output?.some(isOutput));
  const filtered = response.incomplete_details?.reason === 'content_filter';
  signs.finish = filtered ? 'filtered' : status === 'incomplete' ? 'limit' : 'stop';
  return undefined;
}

function readEvent(event: ResponseStreamEvent, signs: AnswerProgress): object | undefined {
  if ('delta' in event) {
    if (event.delta) signs.output = true;
    return undefined;
  }
  switch (event.type) {
    case 'response.output_item.added':
    case 'response.output_item.done':
      signs.output ||= isOutput(event.item);
      return undefined;
    // The caller of a background response needs its id now, to resume or cancel it.
    case 'response.queued':
      signs.output = true;
      return undefined;
    case 'response.completed':
    case 'response.incomplete':
      return readAnswer(event.response, signs);
    case 'response.failed':
      return readAnswer({ ...event.response, status: 'failed' }, signs);
    case 'error':
      return event;
    default:
      return undefined;
  }
}

export const responses: Api = {
  limitFields: ['max_output_tokens'],
  answerField: 'output',
  history: responsesHistory,
  readAnswer,
  chunkReader: () => readEvent,
  followsToolResult: ({ input }) => Array.isArray(input) && /_output$/.test(input.at(-1)?.type),
  frame: (event: ResponseStreamEvent) =>
    `event: ${encodeURI(event.type ?? 'message')}\ndata: ${JSON.stringify(event)}\n\n`,
  lastFrame: '',
};
