import { CallIds } from './call-ids.ts';
import type { Dialect } from './dialects.ts';
import type { HistoryEdits, Turn } from './view.ts';

/** Decides, in one pass, what changes in a history so that a route of this dialect takes it. */
export function planEdits(
  turns: readonly Turn[],
  isOwn: (turn: Turn, index: number) => boolean,
  dialect: Dialect,
  dropCacheMarkers: boolean,
): HistoryEdits {
  const ids = new CallIds(dialect.callId);
  let loopHasForeignCall = false;
  let afterResult = false;
  let answerStart = 0;
  const foreign = turns.map((turn, index): readonly string[] | undefined => {
    const { role, callIds } = turn;
    // On the Responses wire one answer is several messages in a row.
    if (role !== 'assistant') answerStart = index + 1;
    // Anthropic gets a result and the words that follow it as one message, which continues the loop.
    if (role === 'user' && !afterResult) loopHasForeignCall = false;
    if (role === 'tool' || role === 'assistant') afterResult = role === 'tool';
    if (role === 'tool') {
      const fitted = callIds.map((id) => ids.result(id));
      return fitted.some(Boolean) ? callIds.map((id, at) => fitted[at] ?? id) : undefined;
    }
    if (role !== 'assistant') return undefined;
    if (isOwn(turn, index)) {
      for (const id of callIds) ids.keep(id);
      return undefined;
    }
    if (callIds.length === 0) return callIds;
    loopHasForeignCall = true;
    return callIds.map((id) => ids.call(id, answerStart));
  });
  return {
    foreign,
    dialect,
    dropCacheMarkers,
    pauseThinking: loopHasForeignCall && dialect.thinksInLoops === true,
  };
}

/** What the edits do to one assistant turn, in a form that can be compared. It is empty if it does nothing. */
export function effectOn(turn: Turn, ids: readonly string[] | undefined, dialect: Dialect): string {
  if (!ids || turn.role !== 'assistant') return '';
  return [
    ids.some((id, at) => id !== turn.callIds[at]) && ids.join(),
    turn.seal !== undefined && 'unsealed',
    dialect.reasoning === (turn.hasReasoning ? 'drop' : 'require') && 'reasoning',
    ids.length > 0 && dialect.callSignature,
  ]
    .filter(Boolean)
    .join();
}
