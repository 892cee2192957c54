/** dsh passes a user's pin and a model's own choice in the same field, so they are told apart by their source. */
import type { Context } from '@deepseek-ai/cordis';
import { isMapping } from '../../src/config/schema/structure.ts';
import type { Selection } from './child-route.ts';
import { configOf } from './internals.ts';

/** Lists are skipped, since a model may choose among their items. Outside `agentOptions`, a lone `provider` is a backend. */
function holdsPin(settings: unknown, pin: Selection, isAgentOptions = false): boolean {
  // An instance that another plugin was handed is no setting, and may refer to itself.
  if (!isMapping(settings) || Object.getPrototypeOf(settings) !== Object.prototype) return false;
  const isSame = settings.provider === pin.provider && settings.model === pin.model;
  if (isSame && (isAgentOptions || pin.model !== undefined)) return true;
  return Object.entries(settings).some(([key, value]) => holdsPin(value, pin, key === 'agentOptions'));
}

/**
 * Whether a model may have written what a dispatch asks for, as it does in a script for the `workflow` tool.
 * That is so for all that an agent's turn sets off, except a pin in the config of the plugin that dispatches.
 */
export function mayBeModelWritten(ctx: Context, asked: Selection, dispatcher?: Context): boolean {
  if (!ctx.get('agents')?.currentInitiator()) return false;
  return !dispatcher || !holdsPin(configOf(dispatcher), asked);
}
