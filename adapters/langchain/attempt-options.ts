import type { AttemptContext, Route } from '../../src/internal.ts';
import { carriedBy, mergeOptions, permittedIn, withoutSecrets } from './headers.ts';
import { withBareId } from './history/stamps.ts';
import { asConfigurable } from './internals.ts';
import type { Call, Member, Options } from './types.ts';

/** Bedrock's integration adds cache points for any model, and only these take them. */
const refusesCacheControl = ({ entry }: Route<Member>): boolean =>
  entry.provider === 'amazon-bedrock' && !/claude|nova/.test(entry.model);

/** The call options that one attempt gives its member. */
export function optionsFor(call: Call<unknown>, attempt: AttemptContext<Member>, member: Member): Options {
  const { route, routeOptions } = attempt;
  let options = withBareId(call.options);
  let { configurable } = call;
  if (carriedBy(options)) options = permittedIn(options, attempt);
  if (member.model && !attempt.sharesOrigin) {
    options = withoutSecrets(options);
    if (configurable && asConfigurable(member.model)) configurable = withoutSecrets(configurable);
  }
  if (routeOptions) options = mergeOptions(options, routeOptions);
  // A direct call goes past the member's bindings, so their options must be passed with it.
  options = member.direct && call.isModel ? mergeOptions(member.bound, options) : { ...options };
  if (!member.direct) options.configurable = routeOptions?.configurable ?? configurable;
  if (options.cache_control && refusesCacheControl(route)) options.cache_control = undefined;
  options.signal = attempt.signal;
  options.maxRetries = 0;
  return options;
}
