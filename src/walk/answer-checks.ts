import type { RuntimeOptions } from '../options.ts';
import { type Failure, failureOf } from './failure.ts';
import type { AttemptContext, WalkRequest } from './request.ts';

/** The failure in an answer that ended normally but holds nothing. */
export function findEmptyAnswer(
  { signs, route }: AttemptContext<unknown>,
  request: { followsToolResult?(): boolean },
): Failure | undefined {
  if (signs.output || signs.finish === 'limit') return undefined;
  if (signs.finish === 'filtered' || signs.refusal)
    return failureOf('CONTENT_FILTER', `${route.name} filtered the request.`);
  if (request.followsToolResult?.()) return undefined;
  return failureOf('EMPTY_RESPONSE', `${route.name} gave an empty answer.`);
}

async function isAccepted(ask: () => unknown): Promise<boolean> {
  try {
    return Boolean(await ask());
  } catch {
    // A validator's `parse` says no by throwing.
    return false;
  }
}

/** The failure in a whole answer that the host could not use, or that the user's `accept` refuses. */
export function findBadAnswer<Target, Whole>(
  whole: Whole,
  attempt: AttemptContext<Target>,
  request: WalkRequest<Target, never, Whole>,
  accept: RuntimeOptions['accept'],
): Failure | undefined | Promise<Failure | undefined> {
  const { signs, route } = attempt;
  if (signs.finish === 'filtered' || signs.refusal || signs.providerToolRan) return undefined;
  const defect = signs.finish === 'limit' ? undefined : request.findDefect?.(whole, attempt);
  if (defect === undefined && !(accept && request.readAnswer)) return undefined;
  return (async () => {
    let reason = await defect;
    const answer = reason === undefined && accept && request.readAnswer?.(whole, attempt);
    if (answer && !(await isAccepted(() => accept({ ...answer, route: route.name }))))
      reason = 'accept refused it';
    return reason === undefined
      ? undefined
      : failureOf('INVALID_OUTPUT', `${route.name} gave an answer that cannot be used: ${reason}.`);
  })();
}
