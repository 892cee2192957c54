/** Tracing, idempotency, the user agent, and an API's version and beta flags. None of these is a secret. */
const HARMLESS =
  /^(?:trace(?:parent|state)|b3|x-b3-(?:traceid|spanid|parentspanid|sampled|flags)|sentry-trace|x-amzn-trace-id|x-cloud-trace-context|uber-trace-id|x-datadog-(?:trace-id|parent-id|sampling-priority)|x-(?:client-)?request-id|x-correlation-id|(?:x-)?idempotency-key|user-agent|accept|content-type|x-stainless-(?:helper-method|helper|poll-helper|custom-poll-interval|retry-count|timeout)|(?:anthropic|openai)-(?:version|beta)|api-version)$/;

/** Whether a per-call header or query parameter may go to an origin that it was not written for. */
export const isShareable = (name: string, sharedHeaders: readonly string[]): boolean => {
  const lower = name.toLowerCase();
  return HARMLESS.test(lower) || sharedHeaders.includes(lower);
};
