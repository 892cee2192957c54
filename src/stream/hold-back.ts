import { FallchainError } from '../errors.ts';
import { findBadAnswer, findEmptyAnswer } from '../walk/answer-checks.ts';
import type { Attempt } from '../walk/attempt.ts';
import type { Call } from '../walk/call.ts';
import { type Failure, failureOf } from '../walk/failure.ts';
import type { Outcome } from '../walk/race.ts';
import type { ChunkSource, StreamRequest } from '../walk/request.ts';
import type { Seam } from './seam.ts';

/** The most chunks held back from one attempt: before its first output, and in all under `commit: complete`. */
export const MAX_BOOKKEEPING_CHUNKS = 50_000;
export const MAX_HELD_CHUNKS = 500_000;

export function assertHoldable(count: number, routeName: string): void {
  if (count <= MAX_HELD_CHUNKS) return;
  const message = `${routeName} sent over ${MAX_HELD_CHUNKS} chunks, the most that commit: complete holds.`;
  throw new FallchainError('HOLD_LIMIT_EXCEEDED', message);
}

/** An attempt's stream, read as far as was needed to judge it. */
export interface HeldStream<Chunk> {
  readonly source: ChunkSource<Chunk>;
  readonly held: Chunk[];
  readonly ended: boolean;
  /** How much of its text repeats what the caller has. */
  readonly repeated: number;
}

/** Throws unless a stream that has ended is whole. */
export function assertFinished<Target>({ signal, signs, route }: Attempt<Target>): void {
  // Some hosts end an aborted stream as if it were whole.
  signal?.throwIfAborted();
  if (signs.finish || !(route.entry.requireFinish ?? signs.expectsFinish)) return;
  throw new FallchainError('TRANSPORT', `The stream from ${route.name} ended without a finish marker.`);
}

function brokenSeam<Target>({ route }: Attempt<Target>): Failure {
  const { diagnosis, error } = failureOf(
    'INVALID_OUTPUT',
    `${route.name} did not go on from where the answer broke off.`,
  );
  return { error, diagnosis: { ...diagnosis, switches: true } };
}

/**
 * Reads an attempt's stream until the caller may see it: to its first output, to its end under
 * `commit: complete`, or until it has made the `seam` with an answer that broke off.
 */
export async function holdBack<Target, Chunk>(
  call: Call<Target>,
  request: StreamRequest<Target, Chunk>,
  attempt: Attempt<Target>,
  seam?: Seam,
): Promise<Outcome<Target, HeldStream<Chunk>>> {
  const source = await request.open(attempt);
  attempt.adopt(source);
  const { signs, route } = attempt;
  const holdsAll = call.policy.commit === 'complete' && attempt.plan.role !== 'probe';
  const held: Chunk[] = [];
  let ended = false;
  let repeated: number | 'unknown' | 'mismatch' = seam ? 'unknown' : 0;
  while (!ended && (repeated === 'unknown' || holdsAll || !signs.output) && repeated !== 'mismatch') {
    attempt.awaitChunk();
    const step = await source.next();
    ended = step.done === true || attempt.ended;
    let text = '';
    if (ended) assertFinished(attempt);
    else {
      const chunk = step.value as Chunk;
      request.observe(chunk, attempt);
      attempt.notePiece();
      if (seam || holdsAll) text = request.resumer?.textOf(chunk) ?? '';
      attempt.noteChunk(text);
      assertHoldable(held.push(chunk), route.name);
    }
    if (!signs.output && held.length > MAX_BOOKKEEPING_CHUNKS)
      throw new FallchainError(
        'TRANSPORT',
        `${route.name} sent over ${MAX_BOOKKEEPING_CHUNKS} chunks and no output.`,
      );
    if (seam && (signs.refusal || signs.finish === 'filtered')) repeated = 'mismatch';
    else if (seam && repeated === 'unknown') repeated = seam.read(text, ended || signs.unresumable);
  }
  const value = { source, held, ended, repeated: typeof repeated === 'number' ? repeated : 0 };
  if (repeated === 'mismatch') return { attempt, value, failure: brokenSeam(attempt) };
  if (!ended) return { attempt, value };
  const { accept } = call.chain.fallbacks.options;
  const failure =
    findEmptyAnswer(attempt, request) ??
    (holdsAll ? await findBadAnswer(held, attempt, request, accept) : undefined);
  return { attempt, value, failure };
}
