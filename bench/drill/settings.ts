export const MAX_TOKENS = 16_000;

/** fallchain runs on its defaults, but for the stall limit that one scenario of the drill gives everyone. */
export const ourOptions = (stallLimitMs) => ({ firstOutputTimeoutMs: stallLimitMs, logger: {} });

/**
 * How a peer gets a stall limit: a time-out on the wait for the headers, and for each chunk after them. The last
 * model of a chain gets none, since a slow answer from it is better than no answer.
 */
export function fetchWithin(limitMs) {
  if (!limitMs) return undefined;
  return async (input, init) => {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(new Error('timeout')), limitMs);
    const signal = AbortSignal.any([controller.signal, init?.signal].filter(Boolean));
    const response = await fetch(input, { ...init, signal });
    timer.refresh();
    const watch = new TransformStream({
      transform(chunk, output) {
        timer.refresh();
        output.enqueue(chunk);
      },
      flush: () => clearTimeout(timer),
    });
    return new Response(response.body.pipeThrough(watch), response);
  };
}
