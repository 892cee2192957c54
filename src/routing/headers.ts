import type { Call } from '../walk/call.ts';
import type { AttemptContext } from '../walk/request.ts';
import { isCredential } from './credentials.ts';

/** Tracing, idempotency, the user agent, and an API's version and beta flags. None of these is a secret. */
const HARMLESS =
  /^(?:trace(?:parent|state)|b3|x-b3-(?:traceid|spanid|parentspanid|sampled|flags)|sentry-trace|x-amzn-trace-id|x-cloud-trace-context|uber-trace-id|x-datadog-(?:trace-id|parent-id|sampling-priority)|x-(?:client-)?request-id|x-correlation-id|(?:x-)?idempotency-key|user-agent|accept|content-type|x-stainless-(?:helper-method|helper|poll-helper|custom-poll-interval|retry-count|timeout)|(?:anthropic|openai)-(?:version|beta)|api-version)$/;

/** Whether a per-call header or query parameter may go to an origin that it was not written for. */
export const isShareable = (name: string, sharedHeaders: readonly string[]): boolean => {
  const lower = name.toLowerCase();
  return HARMLESS.test(lower) || sharedHeaders.includes(lower);
};

/** Those of a call's headers or query parameters that an attempt may send. Withheld names are reported once. */
export function permittedFields<Target, Value>(
  fields: Readonly<Record<string, Value>>,
  { sharesOrigin, sendsCredentials, route }: AttemptContext<Target>,
  call: Call<Target>,
): Readonly<Record<string, Value>> {
  if (sharesOrigin && (sendsCredentials || !call.request.credentials)) return fields;
  const isPermitted = (name: string): boolean =>
    isCredential(name) ? sendsCredentials : sharesOrigin || isShareable(name, call.policy.sharedHeaders);
  const withheld = Object.keys(fields).filter((name) => !isPermitted(name));
  if (withheld.length === 0) return fields;
  const names = call.memory.newlyWithheld(
    withheld.filter((name) => fields[name] != null && !isCredential(name)),
  );
  if (names.length > 0) call.emit({ type: 'withheld', route: route.name, names });
  return Object.fromEntries(Object.entries(fields).filter(([name]) => isPermitted(name)));
}
