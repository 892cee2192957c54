import { clamp } from '../clamp.ts';
import { Samples } from './samples.ts';

/** What in a request makes a long silence likely. */
export interface Demand {
  /** The prompt's size, in characters. */
  readonly size: number;
  readonly asksForReasoning: boolean;
  readonly hasTools: boolean;
}

const SECOND = 1_000;
const SAMPLES_KEPT = 512;
const GAPS_KEPT = 64;
/** With fewer samples than this, a route counts as having no history. */
const FEW_SAMPLES = 8;
const FEW_STREAMS = 3;

const STREAM_PATIENCE_MS = 10 * SECOND;
const NO_HISTORY_PATIENCE_MS = 30 * SECOND;
const PLAIN_PATIENCE_MS = 120 * SECOND;
const THINKING_PATIENCE_MS = 180 * SECOND;
const LONG_ANSWER_PATIENCE_MS = 300 * SECOND;
const LONGEST_PATIENCE_MS = 480 * SECOND;
/** Lost races raise a stream's patience only this far, or a route that hangs now and then would get any. */
const LONGEST_GUESS_MS = 60 * SECOND;
const GAP_PATIENCE_MS = 5 * SECOND;

/** A plain call's time grows with its answer, which can be this many times the usual length. */
const LONG_ANSWER_RATIO = 200;
const LARGE_PROMPT = 20_000;
const LARGE_FIRST_PROMPT = 200_000;

/** Silence that a healthy route would show less often than this means that the route is out. */
const UNLIKELY = 1e-4;

/** How long one route takes to answer one kind of call, and so how long to wait for it. */
export class Latency {
  /** When a prompt was last measured. Doing so for every quick call would cost more than the call. */
  measuredAt = Number.NEGATIVE_INFINITY;
  readonly #streams: boolean;
  #firstOutput = new Samples(SAMPLES_KEPT);
  readonly #gaps = new Samples(GAPS_KEPT);
  #largestPrompt = 0;
  #answeredReasoning = false;
  #reasoning: 'silent' | 'streamed' | undefined;
  #lostAfterMs = 0;
  #samplesSinceLoss = 0;

  constructor(streams: boolean) {
    this.#streams = streams;
  }

  get hasHistory(): boolean {
    return this.#firstOutput.count >= FEW_SAMPLES;
  }

  /** The time to first output that this share of attempts keeps to, or 0 if none has answered. */
  quantile(share: number): number {
    return this.#firstOutput.quantile(share);
  }

  noteOutput(afterMs: number, demand: Demand | undefined): void {
    this.#firstOutput.add(afterMs);
    if (this.#lostAfterMs > 0 && ++this.#samplesSinceLoss > SAMPLES_KEPT) this.#lostAfterMs = 0;
    if (!demand) return;
    this.#largestPrompt = Math.max(this.#largestPrompt, demand.size);
    this.#answeredReasoning ||= demand.asksForReasoning;
  }

  noteWholeAnswer(longestGapMs: number, reasoningChunks: number, reasoningTokens: number): void {
    if (this.#streams) this.#gaps.add(longestGapMs);
    if (reasoningChunks > 0) this.#reasoning ??= 'streamed';
    else if (reasoningTokens > 0) this.#reasoning = 'silent';
  }

  /** An attempt lost a race, so all that is known is that it would have taken longer than this. */
  noteLoss(afterMs: number): void {
    this.#lostAfterMs = Math.max(this.#lostAfterMs, afterMs);
    this.#samplesSinceLoss = 0;
  }

  /** The lost races were an outage, and say nothing of the route's speed. */
  forgetLosses(): void {
    this.#lostAfterMs = 0;
  }

  /** The route has become slower for good. */
  forgetTimes(): void {
    this.#firstOutput = new Samples(SAMPLES_KEPT);
  }

  /** Whether the route's history says anything about how long this request should take. */
  covers({ size, asksForReasoning }: Demand): boolean {
    const isNewToReasoning = asksForReasoning && !this.#answeredReasoning && !this.#reasoning;
    return !isNewToReasoning && !this.#isFarLarger(size);
  }

  /** How long one attempt alone may be silent before its first output. */
  patienceMs({ size, asksForReasoning }: Demand): number {
    const mayThinkSilently =
      this.#reasoning === 'silent' || (asksForReasoning && this.#reasoning !== 'streamed');
    let least = this.hasHistory ? STREAM_PATIENCE_MS : NO_HISTORY_PATIENCE_MS;
    if (!this.#streams)
      least = this.hasHistory
        ? clamp(this.#longAnswerMs(), NO_HISTORY_PATIENCE_MS, PLAIN_PATIENCE_MS)
        : PLAIN_PATIENCE_MS;
    if (mayThinkSilently || this.#isFarLarger(size)) least = THINKING_PATIENCE_MS;
    return clamp(2 * this.quantile(1), least, LONGEST_PATIENCE_MS);
  }

  /** The same for a plain call while the route answers others, which shows that it is at work. */
  busyPatienceMs(): number {
    if (this.#streams) return 0;
    // Among many samples, the long answers that this route is asked for would have shown.
    const guessMs = this.#firstOutput.count < SAMPLES_KEPT / 2 ? this.#longAnswerMs() : 0;
    return clamp(guessMs, PLAIN_PATIENCE_MS, LONG_ANSWER_PATIENCE_MS);
  }

  /** The patience that would let an attempt like the cancelled ones finish. */
  guessedPatienceMs(patienceMs: number): number {
    const most = clamp(2 * patienceMs, LONGEST_GUESS_MS, LONGEST_PATIENCE_MS);
    return Math.min(2 * this.#lostAfterMs, most);
  }

  /** How long a stream may be silent after output. A model may pause to think, or to write a tool call. */
  gapPatienceMs({ hasTools }: Demand, isReasoning: boolean): number {
    const mayPause = hasTools || this.#reasoning === 'silent' || this.#gaps.count < FEW_STREAMS;
    const least = isReasoning ? LONGEST_GUESS_MS : mayPause ? NO_HISTORY_PATIENCE_MS : GAP_PATIENCE_MS;
    return clamp(3 * this.#gaps.quantile(1), least, LONGEST_PATIENCE_MS);
  }

  /** A hard request's answer, after long thought, shows only how the route was when the request began. */
  isOldNews(afterMs: number): boolean {
    return this.#reasoning === 'silent' && afterMs > 10 * SECOND && afterMs > 4 * this.quantile(0.5);
  }

  /** The time within which the route, as it was, gives output as often as not. */
  usualMs(): number | undefined {
    return this.#firstOutput.count < FEW_STREAMS ? undefined : this.quantile(0.5);
  }

  /** The longest time to first output that shows the route to be as it was. */
  onTimeMs(): number {
    if (this.#firstOutput.count < FEW_STREAMS)
      return this.#streams ? NO_HISTORY_PATIENCE_MS : PLAIN_PATIENCE_MS;
    return Math.max(1.5 * this.quantile(0.95), this.quantile(0.5) + 3 * SECOND);
  }

  /** Whether a healthy route would hardly ever keep all these attempts waiting. The longest wait comes first. */
  isUnlikely(waitsMs: readonly number[]): boolean {
    const [longestWait = 0] = waitsMs;
    const longest = this.quantile(1);
    const thinks = this.#reasoning === 'silent';
    // A route that has been seen to stream at once, and not to think first, needs few samples to be known.
    const isPrompt = this.#streams && !thinks && this.#gaps.count >= FEW_STREAMS;
    if (!this.hasHistory && !(isPrompt && this.#firstOutput.count >= FEW_STREAMS)) {
      const least = Math.max(this.#streams ? STREAM_PATIENCE_MS : PLAIN_PATIENCE_MS / 2, 2 * longest);
      return longestWait >= least && (waitsMs[thinks ? 5 : 3] ?? 0) >= least / 2;
    }
    const least = Math.max((this.#streams ? 2 : 5) * SECOND, 2 * this.quantile(0.5));
    if (longestWait < least || waitsMs.length < (this.#streams ? 2 : 3)) return false;
    // Being far past the longest time seen adds evidence, but little where some requests are much harder.
    const leastTail = thinks ? 1 : isPrompt ? 0.01 : 0.3;
    const { count } = this.#firstOutput;
    // The chance that each wait ranks this high among the samples and the waits before it.
    const chance = waitsMs.reduce((product, waitMs, before) => {
      const rank = (this.#firstOutput.countAbove(waitMs) + before + 1) / (count + before + 1);
      return product * rank * clamp((longest / waitMs) ** 2, leastTail, 1);
    }, 1);
    return chance < UNLIKELY;
  }

  #longAnswerMs(): number {
    return LONG_ANSWER_RATIO * this.quantile(0.5);
  }

  #isFarLarger(size: number): boolean {
    const least = this.#firstOutput.count > 0 ? LARGE_PROMPT : LARGE_FIRST_PROMPT;
    return size > Math.max(4 * this.#largestPrompt, least);
  }
}
