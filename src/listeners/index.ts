import type { Chain } from '../chains/chain.ts';
import type { CallEvent, SwitchEvent } from '../events.ts';
import { callHook } from '../logger.ts';
import { logLineOf } from './log.ts';

function switchEventOf(
  event: Extract<CallEvent, { type: 'switch' }>,
  chain: string,
  role?: string,
): SwitchEvent {
  const { from, to, code, retryAfterMs, resumed, candidates, error } = event;
  const shown = {
    chain,
    from,
    to,
    code,
    ...(role !== undefined && { role }),
    ...(retryAfterMs !== undefined && { retryAfterMs }),
    ...(resumed && { resumed }),
    candidates,
  };
  // The error may quote a key or a prompt, so printing or copying the event leaves it out.
  return Object.defineProperty(shown, 'error', { value: error }) as SwitchEvent;
}

/** Passes one event to the log, telemetry, `onSwitch` and the host. None of them can break the call. */
export function notify(chain: Chain<unknown>, chainId: string, event: CallEvent): void {
  const { role, fallbacks, listener } = chain;
  const { telemetry, onSwitch } = fallbacks.options;
  const prefix = `chain ${chainId}${role === undefined ? '' : `, role ${role}`}`;
  const line = logLineOf(event);
  if (line) fallbacks.logger[line.level](`${prefix}: ${line.text}`);
  if (listener) callHook(() => listener(event));
  switch (event.type) {
    case 'attempt-start':
      event.attempt.telemetry = callHook(() => telemetry?.onAttempt?.(event.start));
      return;
    case 'first-output':
      callHook(() => event.attempt.telemetry?.onFirstOutput?.());
      return;
    case 'attempt-end': {
      const { record } = event.attempt;
      callHook(() => event.attempt.telemetry?.onEnd?.(record, record.usage));
      return;
    }
    case 'switch': {
      const shown = switchEventOf(event, chainId, role);
      callHook(() => telemetry?.onSwitch?.(shown));
      callHook(
        () => onSwitch?.(shown),
        () => fallbacks.logger.error(`${prefix}: the onSwitch hook threw; the request goes on`),
      );
    }
  }
}
