import type { OpenAI } from 'openai';
import { isObject } from '../../../src/classify/read.ts';
import {
  type AttemptHistory,
  bareId,
  type Client,
  type Continuation,
  fitMessages,
  type HistoryView,
  isStampedId,
  type Need,
  NO_CALLS,
  type Turn,
  withoutCacheMarker,
  withoutCacheMarkers,
  writerOf,
} from '../../../src/internal.ts';
import type { Attempt, Body } from '../types.ts';
import type { HistoryForm, Stamper } from './types.ts';

const NO_MESSAGES: readonly object[] = [];

const isListOrAbsent = (value: unknown): boolean =>
  value == null || (Array.isArray(value) && value.every(isObject));

const isWellFormed = ({ content, tool_calls: calls }: { content?: unknown; tool_calls?: unknown }): boolean =>
  (typeof content === 'string' || isListOrAbsent(content)) && isListOrAbsent(calls);

const userTurn = (content: unknown): object => ({ role: 'user', content });

/** Responses takes a string in place of one user's turn. */
export const turnsIn = (history: unknown): readonly object[] =>
  Array.isArray(history) ? history : history == null ? NO_MESSAGES : [userTurn(history)];

/** The history in one request's body. */
export class BodyHistory implements HistoryView<OpenAI> {
  readonly #form: HistoryForm<object>;
  readonly #body: Body;
  /** Empty for a string, and for a malformed list, which goes as it is for the provider to judge. */
  readonly #messages: readonly object[] = NO_MESSAGES;
  readonly #hasStamps: boolean = false;

  constructor(form: HistoryForm<object>, body: Body) {
    this.#form = form;
    this.#body = body;
    const messages = body[form.field];
    if (!Array.isArray(messages)) return;
    let hasStamps = false;
    for (const message of messages) {
      if (!isObject(message)) return;
      hasStamps ||= form.stampOf(message) !== undefined;
    }
    this.#messages = messages;
    this.#hasStamps = hasStamps;
  }

  clientOf(): Client {
    return this.#form.client;
  }

  isAllBy(stamp: string, orUnstamped: boolean): boolean {
    if (isStampedId(this.#body.previous_response_id)) return false;
    if (orUnstamped && !this.#hasStamps) return true;
    const { shapes, stampOf } = this.#form;
    const presumed = orUnstamped ? stamp : undefined;
    return this.#messages.every(
      (message) => shapes.roleOf(message) !== 'assistant' || (stampOf(message) ?? presumed) === stamp,
    );
  }

  turns(): Turn[] {
    return this.#messages.every(isWellFormed) ? this.#messages.map(this.#form.turnOf) : [];
  }

  needs(): Need[] {
    return this.#form.needsOf(this.#body, this.#messages);
  }

  /** `body` with this history in the form that is sent: fitted if it must be, and always without stamps. */
  sendable(body: Body, fitting?: AttemptHistory): Body {
    const { field, shapes, stampOf, unstamped, fitSettings } = this.#form;
    const edits = fitting?.edits;
    const previous = body.previous_response_id;
    let sent = isStampedId(previous) ? { ...body, previous_response_id: bareId(previous as string) } : body;
    if (edits?.dropCacheMarkers) {
      sent = withoutCacheMarker(sent);
      if (Array.isArray(sent.tools)) sent = { ...sent, tools: withoutCacheMarkers(sent.tools) };
    }
    if (body[field] !== this.#messages || !(edits || this.#hasStamps)) return sent;
    let messages = edits ? fitMessages(this.#messages, edits, shapes) : this.#messages;
    if (this.#hasStamps)
      messages = messages.map((each) => (stampOf(each) === undefined ? each : unstamped(each)));
    sent = { ...sent, [field]: messages };
    return edits && fitSettings ? fitSettings(sent, edits) : sent;
  }

  /** A sendable body with the two turns that ask the attempt's route to go on. */
  continued(body: Body, { text, instruction }: Continuation, { route, fitting }: Attempt): Body {
    const { field, shapes, client } = this.#form;
    const dialect = fitting?.edits?.dialect ?? writerOf(client, route).dialect;
    const turns = [shapes.assistant(shapes.saying(text), NO_CALLS, dialect), userTurn(instruction)];
    return { ...body, [field]: [...turnsIn(body[field]), ...turns] };
  }

  /**
   * The first entry's answers get no stamp, so that they can be sent through any client. In a pool they do, since
   * the stamp is what keeps a conversation on its member.
   */
  stamperFor({ fitting, route }: Attempt): Stamper | undefined {
    if (!fitting || (fitting.isFirstEntry && route.entry.pool === undefined)) return undefined;
    return this.#form.stamper(fitting.stamp);
  }
}
