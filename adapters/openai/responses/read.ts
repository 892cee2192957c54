import type { Response, ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses';
import type { AnswerProgress } from '../../../src/internal.ts';
import { readFinishReason } from '../../finish-reasons.ts';
import { showsToolActed } from '../../provider-tools.ts';

/** As in `response.mcp_call.completed`. A shell's events do not say where it runs, but its item does. */
const TOOL_EVENT = /^response\.(\w+_call)\./;

function readTool(item: object, signs: AnswerProgress): void {
  signs.output = true;
  signs.unresumable = true;
  signs.providerToolRan ||= showsToolActed(item);
}

function readItem(item: ResponseOutputItem | undefined, signs: AnswerProgress): void {
  if (!item || item.type === 'mcp_list_tools') return;
  if (item.type === 'reasoning') {
    signs.output ||= [...(item.summary ?? []), ...(item.content ?? [])].some((part) => part.text);
  } else if (item.type === 'message') {
    for (const part of item.content ?? []) {
      if (part.type !== 'output_text' || part.text) signs.output = true;
      if (part.type === 'refusal') signs.refusal = true;
    }
  } else readTool(item, signs);
}

export function readResponse(response: Response, signs: AnswerProgress): object | undefined {
  const { status, usage } = response;
  if (usage) {
    signs.usage = { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens };
    signs.reasoningTokens = usage.output_tokens_details?.reasoning_tokens ?? 0;
  }
  const reason = readFinishReason(response.incomplete_details?.reason);
  if (status === 'failed' || status === 'cancelled' || typeof reason === 'object') {
    signs.providerToolRan ||= Boolean(response.output?.some(showsToolActed));
    return response.error ?? (typeof reason === 'object' ? reason : { message: 'The response failed.' });
  }
  // A background response has been accepted, and another route would run it a second time.
  if (status === 'queued' || status === 'in_progress') signs.output = true;
  for (const item of response.output ?? []) readItem(item, signs);
  signs.finish = reason === 'filtered' ? reason : status === 'incomplete' ? 'limit' : 'stop';
  return undefined;
}

function readDelta(type: string, signs: AnswerProgress): void {
  signs.output = true;
  if (type === 'response.output_text.delta') return;
  if (type?.startsWith('response.reasoning')) signs.reasoningChunks++;
  else signs.unresumable = true;
  if (type === 'response.refusal.delta') signs.refusal = true;
}

export function readEvent(event: ResponseStreamEvent, signs: AnswerProgress): object | undefined {
  if ('delta' in event) {
    if (event.delta) readDelta(event.type, signs);
    return undefined;
  }
  switch (event.type) {
    case 'response.output_item.added':
    case 'response.output_item.done':
      readItem(event.item, signs);
      return undefined;
    // The caller of a background response needs its id now, to resume or cancel it.
    case 'response.queued':
      signs.output = true;
      signs.unresumable = true;
      return undefined;
    case 'response.completed':
    case 'response.incomplete':
      return readResponse(event.response, signs);
    case 'response.failed':
      return readResponse({ ...event.response, status: 'failed' }, signs);
    case 'error':
      return event;
    default: {
      const type = TOOL_EVENT.exec(event.type)?.[1];
      if (type) readTool({ type }, signs);
      return undefined;
    }
  }
}
