import { describe, expect, it } from 'vitest';
import type { HostDriver } from './driver.ts';
import { replay } from './replay.ts';
import { startRig } from './rig.ts';
import type { Group } from './scenario.ts';
import { badAnswers } from './scenarios/bad-answers.ts';
import { cancelling } from './scenarios/cancelling.ts';
import { contextWindows } from './scenarios/context-windows.ts';
import { cooldowns } from './scenarios/cooldowns.ts';
import { credentials } from './scenarios/credentials.ts';
import { evidence } from './scenarios/evidence.ts';
import { exhaustion } from './scenarios/exhaustion.ts';
import { guards } from './scenarios/guards.ts';
import { pools } from './scenarios/pools.ts';
import { probes } from './scenarios/probes.ts';
import { races } from './scenarios/races.ts';
import { recovery } from './scenarios/recovery.ts';
import { repairs } from './scenarios/repairs.ts';
import { reporting } from './scenarios/reporting.ts';
import { resuming } from './scenarios/resuming.ts';
import { retries } from './scenarios/retries.ts';
import { standardFaults } from './scenarios/standard-faults.ts';
import { streams } from './scenarios/streams.ts';
import { switching } from './scenarios/switching.ts';
import { timeLimits } from './scenarios/time-limits.ts';

/** What each provider package and adapter must get right. */
const WIRE_GROUPS: Record<string, Group> = { switching, streams, resuming, repairs };

/** What the core decides. The quick suite runs these once, and the full one on every driver. */
const POLICY_GROUPS: Record<string, Group> = {
  exhaustion,
  cancelling,
  'time limits': timeLimits,
  retries,
  'context windows': contextWindows,
  cooldowns,
  recovery,
  races,
  probes,
  evidence,
  'bad answers': badAnswers,
  pools,
  guards,
  reporting,
  credentials,
  'standard faults': standardFaults,
};

function declareScenarios(driver: HostDriver, withPolicy: boolean): void {
  const skips = driver.skips ?? {};
  const titles = new Set<string>();
  describe(driver.name, () => {
    for (const [group, scenarios] of Object.entries({ ...WIRE_GROUPS, ...POLICY_GROUPS })) {
      for (const [title, { modes, run, wire = driver.wire }] of Object.entries(scenarios)) {
        if (wire !== driver.wire) continue;
        for (const mode of modes) {
          const names = [`${title} (${mode})`, title, group];
          for (const name of names) titles.add(name);
          if (!withPolicy && group in POLICY_GROUPS) continue;
          it(`${group}: ${title} (${mode})`, async ({ skip }) => {
            const reason = names.map((name) => skips[name]).find(Boolean);
            if (reason) skip(reason);
            await run((scripts = {}, options) => startRig(driver, mode === 'streamed', scripts, options));
          });
        }
      }
    }
    it('skips only scenarios that exist, each with a reason', () => {
      expect(Object.entries(skips).filter(([title, reason]) => !titles.has(title) || !reason.trim())).toEqual(
        [],
      );
    });
  });
}

/** The whole suite, for one host. A new host needs only a test file that calls this with its drivers. */
export function conformance(drivers: HostDriver[], withPolicy = Boolean(process.env.FALLCHAIN_FULL)): void {
  for (const driver of drivers) declareScenarios(driver, withPolicy);
  replay(drivers);
}
