import type { AnswerProgress, AttemptContext } from '../../src/internal.ts';
import type { Gate } from './gate.ts';
import type { JsonFormat } from './json-format.ts';
import type { ReplyReader } from './replies.ts';

export type TokenUsage = NonNullable<AnswerProgress['usage']>;

/** What the adapter keeps about one attempt. */
export interface AttemptState {
  /** Set if the member's integration lets its provider's replies be read. */
  reader: ReplyReader | undefined;
  /** Set if the attempt can reach callbacks other than through the chain's own run. */
  gate: Gate | undefined;
  /** The JSON that the attempt asks for. */
  format: JsonFormat | undefined;
  hasSchemaInPrompt: boolean;
  /** The usage in the member's chunks or events so far. */
  usage: TokenUsage | undefined;
  /** What a stream has shown the caller, for another attempt to carry on from. */
  shown: unknown;
  failed: boolean;
}

export const stateOf = (attempt: AttemptContext<unknown>): AttemptState => attempt.state as AttemptState;
