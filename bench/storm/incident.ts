import { answer } from 'fallchain/testing';
import { MODELS } from '../support/simulate.ts';

const LATE_AFTER_MS = 3000;
const REASONING_TOKENS_PER_MS = 0.05;
const TEXT_TOKENS_PER_MS = 0.04;

/** The models' answers differ only in their first words, which show who began one that another finished. */
const ANSWERS = MODELS.map((model) => [
  `The ${model} model says that the morning ferry leaves the harbour at `,
  'a quarter past seven, and calls at both of the islands on its way. ',
  'Tickets are sold on board, though cyclists should book a place in ',
  'summer. If the wind is strong, a bus goes round by the bridge and ',
  'takes about forty minutes longer to reach the town on the far side.',
]);
export const WHOLE_TEXTS = ANSWERS.map((pieces) => pieces.join(''));

function wellStep({ reasons, plain }, rank, request, resume) {
  const began = resume ? WHOLE_TEXTS.findIndex((text) => text.startsWith(resume.delivered)) : rank;
  const text = ANSWERS[began] ?? ANSWERS[rank];
  const firstMs = request.firstMs[rank];
  const reasoning = reasons ? Math.ceil(firstMs * REASONING_TOKENS_PER_MS) : 0;
  const input = 10 + (request.promptLength ?? 0) / 4;
  return answer({
    text,
    delayMs: firstMs + (plain ? request.writingMs : 0),
    gapMs: request.writingMs / (text.length - 1),
    usage: { input, output: reasoning + request.writingMs * TEXT_TOKENS_PER_MS, reasoning },
  });
}

/** What the models do in one run of a scenario, and what that should have meant for a request. */
export function incident(scenario, { startMs, lengthMs }) {
  const { workload, fault, share, slowAllMs = 0, lateAfterMs = LATE_AFTER_MS } = scenario;
  const during = (at) => at >= startMs && at < startMs + lengthMs;
  const isFaulty = (rank, at, { luck }) => fault && rank === 0 && during(at) && luck[0] < share;
  const addedMs = (at) => (during(at) ? slowAllMs : 0);

  function stepFor(rank, at, request, sent) {
    const well = wellStep(workload, rank, request, sent.resume);
    well.delayMs += addedMs(at);
    return isFaulty(rank, at, request) ? fault(well, request.luck[0] / share) : well;
  }

  /** A harmed request counts once, under the first of failed, late and lesser that holds. */
  function judge(request) {
    const { at, endedAt, text } = request;
    const best = isFaulty(0, at, request) ? 1 : 0;
    const behindMs = endedAt - (at + addedMs(at) + request.firstMs[best] + request.writingMs);
    const lostMs = Math.max(0, behindMs);
    const began = WHOLE_TEXTS.indexOf(text);
    if (began < 0) return { at, lostMs, harm: 'failed' };
    if (behindMs > (best ? lateAfterMs : LATE_AFTER_MS)) return { at, lostMs, harm: 'late' };
    // Once the delay is over, a backup may rightly overtake a call that is still held up by it.
    const overtook = addedMs(at) > 0 && !during(endedAt) && behindMs < -LATE_AFTER_MS;
    return { at, lostMs, harm: began > best && !overtook ? 'lesser' : undefined };
  }

  return { stepFor, judge };
}
