import type { Route } from '../chains/route.ts';

// docs/history.md names the source of each rule.

export type InputKind = 'image' | 'document' | 'audio' | 'video';

/** What an adapter can tell from the package that calls a route. */
export interface Client {
  /** `chat` is OpenAI chat completions, and any wire that is not known. */
  readonly wire: 'chat' | 'responses' | 'anthropic' | 'gemini';
  /** The package's own name for its provider. */
  readonly vendor?: string | undefined;
  /** The route's id is random, so only its name is the same the next time that it is built. */
  readonly unnamed?: true;
}

/** What a route asks of the turns that others wrote. */
export interface Dialect {
  /** Part of the stored stamp: renaming it makes saved turns look foreign. */
  readonly name: string;
  /** The tool-call ids that it takes. */
  readonly callId: RegExp;
  /** Unsigned reasoning text: it takes it, refuses it, or wants the field on every turn, even empty. */
  readonly reasoning: 'keep' | 'drop' | 'require';
  /** Reasoning that it requires goes in a thinking block with an empty signature. */
  readonly thinkingBlocks?: true;
  /** Stands in for the signature that it wants on a turn's first tool call. */
  readonly callSignature?: string | undefined;
  /** With a thinking budget, a tool loop must hold the route's own thinking. */
  readonly thinksInLoops?: true;
  /** It takes no user message straight after a tool result, so an assistant turn with this text goes between. */
  readonly afterResults?: string;
  /** It knows `system` but not `developer`. */
  readonly noDeveloperRole?: true;
  readonly cacheMarkers?: boolean;
  readonly refuses?: readonly InputKind[] | undefined;
}

const ANY_ID = /./s;
/** The narrowest format there is, so every route takes it. */
export const NINE_CHARACTER_ID = /^[a-zA-Z0-9]{9}$/;
export const SKIP_SIGNATURE = 'skip_thought_signature_validator';

const ANTHROPIC: Dialect = {
  name: 'anthropic',
  callId: /^[\w-]+$/,
  reasoning: 'drop',
  thinksInLoops: true,
  cacheMarkers: true,
  refuses: ['audio', 'video'],
};

const BY_WIRE: Partial<Record<Client['wire'], Dialect>> = {
  anthropic: { ...ANTHROPIC, thinkingBlocks: true },
  responses: { name: 'responses', callId: /^.{1,64}$/s, reasoning: 'drop' },
  // The Google packages add the stand-in signature themselves.
  gemini: { name: 'gemini', callId: ANY_ID, reasoning: 'keep' },
};

/** An unknown server may front any model, so it gets ids that both OpenAI and Anthropic take. */
const UNKNOWN: Dialect = { name: 'chat', callId: /^[\w-]{1,40}$/, reasoning: 'keep' };

/** `maker` is tried on names of packages, models and providers. */
type MakersDialect = Dialect & { host: RegExp; maker: RegExp };

const DEEPSEEK: MakersDialect = {
  name: 'deepseek',
  host: /^api\.deepseek\.com\b/,
  maker: /deepseek/i,
  callId: ANY_ID,
  reasoning: 'require',
  noDeveloperRole: true,
  refuses: ['document', 'audio', 'video'],
};

/** Other vendors that serve Anthropic's API. */
const MESSAGES_DIALECTS: readonly MakersDialect[] = [
  { ...DEEPSEEK, name: 'deepseekmessages', callId: ANTHROPIC.callId, thinkingBlocks: true },
];

/** Vendors that serve chat completions and have rules of their own. */
const CHAT_DIALECTS: readonly MakersDialect[] = [
  DEEPSEEK,
  {
    name: 'mistral',
    host: /^[\w.-]+\.mistral\.ai\b/,
    maker: /(?:mi[sx]|minis|magis|codes|devs|pix|vox)tral/i,
    callId: NINE_CHARACTER_ID,
    reasoning: 'drop',
    afterResults: 'OK.',
    noDeveloperRole: true,
    refuses: ['video'],
  },
  { ...ANTHROPIC, name: 'claudechat', host: /^api\.anthropic\.com\b/, maker: /claude|anthropic/i },
  {
    name: 'geminichat',
    host: /^generativelanguage\.googleapis\.com\b/,
    maker: /gemini/i,
    callId: ANY_ID,
    reasoning: 'drop',
    callSignature: SKIP_SIGNATURE,
  },
  {
    name: 'openai',
    host: /^api\.openai\.com\b/,
    maker: /(?:^|\/)(?:gpt-\d|o\d\b)/i,
    callId: /^.{1,40}$/s,
    reasoning: 'drop',
    refuses: ['video'],
  },
];

/** The surest evidence first: the wire, the package, the endpoint, the model, and the entry's provider. */
function modelsDialect({ wire, vendor = '' }: Client, { endpoint = '', entry }: Route<unknown>): Dialect {
  const makers = wire === 'chat' ? CHAT_DIALECTS : wire === 'anthropic' ? MESSAGES_DIALECTS : [];
  const named = (name: string): Dialect | undefined => makers.find(({ maker }) => maker.test(name));
  const sure = named(vendor) ?? makers.find(({ host }) => host.test(endpoint));
  if (sure) return sure;
  const ofModel = named(entry.model);
  const ofProvider = named(entry.provider);
  // A reseller may convert files that the model's maker refuses, so it is not skipped for them.
  if (ofModel && ofModel !== ofProvider) return { ...ofModel, refuses: BY_WIRE[wire]?.refuses };
  return ofProvider ?? BY_WIRE[wire] ?? UNKNOWN;
}

const isGroq = ({ vendor = '' }: Client, { endpoint = '', entry }: Route<unknown>): boolean =>
  /groq/i.test(`${vendor} ${entry.provider}`) || /^api\.groq\.com\b/.test(endpoint);

export function dialectOf(client: Client, route: Route<unknown>): Dialect {
  const dialect = modelsDialect(client, route);
  // Groq refuses a message's reasoning for any model that does not reason, whoever made the model.
  return isGroq(client, route) ? { ...dialect, reasoning: 'drop' } : dialect;
}

/** Gemini refuses a tool call with no signature from version 3 on. */
export const needsSignedCalls = ({ callSignature }: Dialect, model: string): boolean =>
  callSignature !== undefined && !/gemini-[12]\b/i.test(model);

/** Many servers speak OpenAI's wires and ignore its built-in tools. */
export const runsToolsOfItsWire = ({ name }: Dialect, endpoint = ''): boolean =>
  name === 'anthropic' || name === 'gemini' || /^(?:api\.openai\.com|[\w.-]+\.azure\.com)\b/.test(endpoint);

export function inputKindOf(mediaType: string): InputKind {
  const [kind] = mediaType.split('/', 1);
  return kind === 'image' || kind === 'audio' || kind === 'video' ? kind : 'document';
}
