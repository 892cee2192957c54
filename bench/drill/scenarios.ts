import {
  contextOverflow,
  httpError,
  overloaded,
  quotaExceeded,
  rateLimit,
  stall,
  streamError,
} from 'fallchain/testing';

const STALL_LIMIT_MS = 10_000;
const ERROR = { delayMs: 80 };
const BURST_EVERY_MS = 100_000;

/**
 * `fault(rank, at, request)` is how the model of that rank fails a request at that time, or nothing if it serves.
 * `startMs` and `outageMs` vary from run to run, so that no policy can be in step with them.
 */
export function scenarios({ startMs, outageMs }) {
  const during = (at, lengthMs = outageMs) => at >= startMs && at < startMs + lengthMs;
  const primaryDown = (step) => (rank, at) => rank === 0 && during(at) && step;
  return [
    { name: '503 outage', fault: primaryDown(overloaded(ERROR)) },
    {
      name: '429 bursts',
      fault(rank, at) {
        const leftMs = outageMs / 10 - ((at - startMs) % BURST_EVERY_MS);
        const retryAfterMs = Math.ceil(leftMs / 1000) * 1000;
        return rank === 0 && at >= startMs && leftMs > 0 && rateLimit({ ...ERROR, retryAfterMs });
      },
    },
    { name: 'quota gone', fault: (rank, at) => rank === 0 && at >= startMs && quotaExceeded(ERROR) },
    { name: 'errors inside 200', fault: primaryDown(streamError('preamble', { pauseMs: 80 })) },
    { name: 'two of three down', fault: (rank, at) => rank < 2 && during(at) && overloaded(ERROR) },
    { name: 'all down briefly', fault: (_rank, at) => during(at, outageMs / 10) && overloaded(ERROR) },
    { name: 'hanging primary', stallLimitMs: STALL_LIMIT_MS, fault: primaryDown(stall('request')) },
    { name: '2% random 500s', fault: (rank, _at, { luck }) => luck[rank] < 0.02 && httpError(500, ERROR) },
    {
      name: '3% oversized prompts',
      // A model that is merely too small is not down, so asking it harms nobody.
      faultIsOutage: false,
      fault: (rank, _at, { luck }) => rank === 0 && luck[0] < 0.03 && contextOverflow(ERROR),
    },
  ];
}
