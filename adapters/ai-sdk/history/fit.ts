import {
  ATTACHMENTS_LABEL,
  type AttemptHistory,
  type Continuation,
  type Dialect,
  fitMessages,
  type HistoryEdits,
  imageTypeOf,
  needsSignedCalls,
  PORTABLE_FIELDS,
  REASONING_FIELDS,
  type Route,
  type Shapes,
  toolRecordText,
  writerOf,
} from '../../../src/internal.ts';
import { specificationVersion } from '../model-kinds.ts';
import type { AssistantPart, FilePart, Member, Message, Params, ProviderOptions } from '../types.ts';
import { VERBATIM, withoutMarkers } from './cache-markers.ts';
import { callsAsText } from './calls-as-text.ts';
import { withBareIds, withoutStamps } from './stamps.ts';
import { withThinkingPaused } from './thinking.ts';

type Of<Role> = Extract<Message, { role: Role }>;
type Ids = readonly string[];

function portable(options: ProviderOptions | undefined): ProviderOptions | undefined {
  let kept: ProviderOptions | undefined;
  for (const provider in options) {
    const fields = options[provider];
    for (const name in fields) {
      if (!PORTABLE_FIELDS.has(name)) continue;
      kept ??= {};
      kept[provider] = { ...kept[provider], [name]: fields[name] };
    }
  }
  return kept;
}

/** Only Google's package sends a file in an assistant's turn. The others leave it out, or throw. */
const keepsFiles = ({ name }: Dialect): boolean => name === 'gemini';

/** The result of OpenAI's image tool, under whatever name the caller gave the tool. */
function generatedImageIn(part: AssistantPart): FilePart | undefined {
  if (part.type !== 'tool-result' || part.output.type !== 'json' || !part.toolCallId.startsWith('ig_'))
    return undefined;
  const data = (part.output.value as { result?: unknown } | null)?.result;
  if (!data || typeof data !== 'string') return undefined;
  // `ai` 6 takes a file's data bare.
  const held = (specificationVersion() as string) === 'v3' ? data : { type: 'data', data };
  return { type: 'file', mediaType: imageTypeOf(data), data: held as FilePart['data'] };
}

function attachments({ content }: Of<'assistant'>, dialect: Dialect): Message | undefined {
  let files: FilePart[] | undefined;
  for (const part of content) {
    const file = part.type === 'file' && !keepsFiles(dialect) ? part : generatedImageIn(part);
    if (!file) continue;
    files ??= [];
    files.push({ ...file, providerOptions: undefined });
  }
  return files && { role: 'user', content: [{ type: 'text', text: ATTACHMENTS_LABEL }, ...files] };
}

const reasoningPart = (text: string, { thinkingBlocks }: Dialect): AssistantPart =>
  thinkingBlocks
    ? { type: 'reasoning', text, providerOptions: { anthropic: { signature: '' } } }
    : { type: 'reasoning', text };

function fitAssistant(message: Of<'assistant'>, ids: Ids, dialect: Dialect): Message | undefined {
  const content: AssistantPart[] = [];
  let calls = 0;
  let reasons = false;
  for (const part of message.content) {
    let providerOptions = portable(part.providerOptions);
    if (part.type === 'tool-call' && !part.providerExecuted) {
      if (calls === 0 && dialect.callSignature)
        providerOptions = { ...providerOptions, google: { thoughtSignature: dialect.callSignature } };
      content.push({ ...part, toolCallId: ids[calls++] as string, providerOptions });
    } else if (part.type === 'tool-call' || part.type === 'tool-result') {
      const [verb, record] = part.type === 'tool-call' ? ['called', part.input] : ['returned', part.output];
      content.push({
        type: 'text',
        text: toolRecordText(`${part.toolName} ${verb}`, record),
        providerOptions,
      });
    } else if ((part.type === 'file' && keepsFiles(dialect)) || (part.type === 'text' && part.text !== '')) {
      content.push({ ...part, providerOptions });
    } else if (part.type === 'reasoning' && part.text !== '' && dialect.reasoning !== 'drop') {
      reasons = true;
      content.push(reasoningPart(part.text, dialect));
    }
  }
  if (content.length === 0) return undefined;
  if (reasons || dialect.reasoning !== 'require') return { ...message, content };
  // DeepSeek's package sends an empty reasoning part, while the openai-compatible one leaves it out.
  content.unshift(reasoningPart('', dialect));
  const verbatim = { ...message.providerOptions?.[VERBATIM], [REASONING_FIELDS[0]]: '' };
  return { ...message, content, providerOptions: { ...message.providerOptions, [VERBATIM]: verbatim } };
}

/** The SDK copies a call's metadata onto its result. */
function fitResults(message: Of<'tool'>, ids: Ids): Message {
  let results = 0;
  const content = message.content.map((part) =>
    part.type === 'tool-result'
      ? { ...part, toolCallId: ids[results++] as string, providerOptions: portable(part.providerOptions) }
      : part,
  );
  return { ...message, content };
}

const SHAPES: Shapes<Message> = {
  roleOf: ({ role }) => (role === 'system' ? 'other' : role),
  assistant: fitAssistant,
  attachments,
  results: fitResults,
  withoutCacheMarkers: withoutMarkers,
  saying: (text) => ({ role: 'assistant', content: [{ type: 'text', text }] }),
};

function applyEdits(params: Params, edits: HistoryEdits, member: Member): Params {
  // Of the packages that speak chat completions, OpenAI's has no way to send a signature.
  const asText = member.isOpenAi && needsSignedCalls(edits.dialect, member.model.modelId);
  const prompt = fitMessages(params.prompt, edits, SHAPES);
  const fitted = { ...params, prompt: asText ? callsAsText(prompt) : prompt };
  return edits.pauseThinking ? withThinkingPaused(fitted, member) : fitted;
}

/** The parameters of one attempt: the same object if nothing in them needs changing. */
export function fitParams(params: Params, member: Member, fitting: AttemptHistory | undefined): Params {
  const bare = withBareIds(params);
  const fitted = fitting?.edits ? applyEdits(bare, fitting.edits, member) : bare;
  return member.relaysPrompt ? withoutStamps(fitted) : fitted;
}

/** The request to go on: the caller's own, then the text delivered, then the instruction. */
export function withContinuation(
  params: Params,
  route: Route<Member>,
  { text, instruction }: Continuation,
): Params {
  const { dialect } = writerOf(route.target.client, route);
  const delivered = fitAssistant({ role: 'assistant', content: [{ type: 'text', text }] }, [], dialect);
  const request: Message = { role: 'user', content: [{ type: 'text', text: instruction }] };
  return { ...params, prompt: [...params.prompt, ...(delivered ? [delivered] : []), request] };
}
