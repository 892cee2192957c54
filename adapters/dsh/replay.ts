import type { Message, ReplayEnvelope } from '@deepseek-ai/dsh-llm';
import { routeName } from '../../src/config/entries.ts';
import type { Entry } from '../../src/index.ts';
import { CHAIN_PROVIDER } from '../../src/internal.ts';
import { PLUGIN } from './compat.ts';

/** Stored with each answer as `replayState.response`. Session logs keep it, so fields are only ever added. */
interface Answered {
  kind: typeof PLUGIN;
  version: 1;
  provider: string;
  model: string;
  /** The route's own `replayState.response`, if it has one. */
  response?: unknown;
}

/** Records who answered. `blocks` stays in place, because dsh prunes it along with the content. */
export function wrapReplay({ provider, model }: Entry, own: ReplayEnvelope | undefined): ReplayEnvelope {
  const answered: Answered = { kind: PLUGIN, version: 1, provider, model };
  if (own?.response !== undefined) answered.response = own.response;
  return { ...own, response: answered };
}

const restored = new WeakMap<Message, Message>();

/** Gives an earlier answer its real source back. dsh hands replay state only to the provider that it names. */
export function restoreSource(message: Message): Message {
  const { source } = message;
  if (source?.kind !== 'model' || source.provider !== CHAIN_PROVIDER) return message;
  const known = restored.get(message);
  if (known) return known;
  const envelope = source.replayState as { response?: Answered } | undefined;
  if (envelope?.response?.kind !== PLUGIN) return message;
  const { provider, model, response } = envelope.response;
  const replay = response !== undefined && { replayState: { ...envelope, response } };
  const original: Message = { ...message, source: { kind: 'model', provider, model, ...replay } };
  restored.set(message, original);
  return original;
}

/** The `provider/model` that wrote an answer. An answer that the user stopped does not say. */
export function answeredBy(message: Message): string | undefined {
  const { source } = restoreSource(message);
  return source?.kind === 'model' && source.provider !== CHAIN_PROVIDER ? routeName(source) : undefined;
}
