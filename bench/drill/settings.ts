/** fallchain runs on its defaults, but for the stall limit that one scenario gives everyone. */
export const ourOptions = (stallLimitMs) => ({ firstOutputTimeoutMs: stallLimitMs, logger: {} });

/** How a peer gets a stall limit: a time-out on the response's headers. */
export function fetchWithin(limitMs) {
  if (!limitMs) return undefined;
  return async (input, init) => {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(new Error('timeout')), limitMs);
    try {
      return await fetch(input, { ...init, signal: controller.signal });
    } finally {
      clearTimeout(timer);
    }
  };
}
