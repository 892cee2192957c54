/** Tracing, idempotency, the user agent, and an API's version and beta flags. None of these is a secret. */
const HARMLESS =
  /^(?:trace(?:parent|state)|b3|x-b3-(?:traceid|spanid|parentspanid|sampled|flags)|sentry-trace|x-amzn-trace-id|x-cloud-trace-context|uber-trace-id|x-datadog-(?:trace-id|parent-id|sampling-priority)|x-(?:client-)?request-id|x-correlation-id|(?:x-)?idempotency-key|user-agent|accept|content-type|x-stainless-(?:helper-method|helper|poll-helper|custom-poll-interval|retry-count|timeout)|(?:anthropic|openai)-(?:version|beta)|api-version)$/;

/** Whether a per-call header or query parameter may go to an origin that it was not written for. */
export const isShareable = (name: string, sharedHeaders: readonly string[]): boolean => {
  const lower = name.toLowerCase();
  return HARMLESS.test(lower) || sharedHeaders.includes(lower);
};

const SECRET_WORD =
  /(?:^|[-_])(?:auth|authorization|bearer|cookie|credentials?|jwt|password|secret|token|(?:[a-z]*api|access|auth|goog|subscription|virtual)[-_]?key|openai-(?:organization|project)|user-project)(?:$|[-_])/i;
/** Each gateway names its key after itself, so it is the harmless ones that are listed. */
const ANY_KEY = /(?<!idempoten(?:cy|t)|cache|partition|routing|affinity|shard|dedupe?)[-_]key$/i;

/** Whether a field's name suggests a secret. It is for bodies, where unknown fields cannot simply be dropped. */
export const isCredentialHeader = (name: string): boolean => SECRET_WORD.test(name) || ANY_KEY.test(name);
