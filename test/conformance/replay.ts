import { httpError, type WireName } from 'fallchain/testing';
import { expect, it } from 'vitest';
import { type RecordedError, recordedErrors } from '../classify/recorded-errors.ts';
import type { HostDriver } from './driver.ts';
import { startRig } from './rig.ts';

const LEAST_SHARE_RIGHT = 0.98;

function wiresOf({ wire, status, body }: RecordedError): WireName[] {
  if (wire !== 'openai') return [wire === 'google' ? 'gemini' : wire];
  if (status !== 200) return ['openai-chat', 'openai-responses'];
  return [body.startsWith('event:') ? 'openai-responses' : 'openai-chat'];
}

/**
 * A 200 fits only the kind of call that it was sent to, and an HTTP error either kind. To keep the usual run quick,
 * the two kinds take turns unless a file of errors is given.
 */
function streamsOf({ status, headers }: RecordedError, index: number): boolean[] {
  if (status === 200) return [headers['content-type'] === 'text/event-stream'];
  return process.env.FALLCHAIN_RECORDED_ERRORS ? [false, true] : [index % 2 === 0];
}

/** What is wrong with the verdict on each recorded error that this driver can receive, if anything. */
async function verdicts(driver: HostDriver) {
  const rig = await startRig(driver, false, {}, { config: { triggerCodes: ['all'], cooldownMs: 1 } });
  const results = [];
  for (const recorded of recordedErrors.filter((error) => wiresOf(error).includes(driver.wire))) {
    const { id, status, headers, body, expect: expected } = recorded;
    rig.mock.script({ A: httpError(status, { headers, body }) });
    for (const stream of streamsOf(recorded, results.length)) {
      await rig.wait(2);
      const code = (await rig.call({ stream })).attempts[0]?.code;
      const hint = rig.switches.splice(0)[0]?.retryAfterMs;
      const right = code === expected.code && (expected.retryAfterMs ?? hint) === hint;
      const miss = `${driver.name}, ${stream ? 'streamed' : 'plain'}: ${id} gave ${code}, hint ${hint}`;
      results.push({ id, miss: right ? undefined : miss, named: Boolean(driver.hiddenErrors?.[id]) });
    }
  }
  return results;
}

/** Sends each recorded provider error through the real provider packages of one host. */
export function replay(drivers: HostDriver[]): void {
  it('recorded provider errors get the right code and hint', async ({ annotate }) => {
    const results = [];
    for (const driver of drivers) results.push(...(await verdicts(driver)));
    const right = results.filter(({ miss }) => !miss).length;
    await annotate(`${right} of ${results.length} replays are right`);
    expect(results.filter(({ miss, named }) => miss && !named).map(({ miss }) => miss)).toEqual([]);
    const floors = drivers.map((driver) => driver.leastShareRight ?? LEAST_SHARE_RIGHT);
    expect(right / results.length).toBeGreaterThanOrEqual(Math.min(...floors));
  });
}
