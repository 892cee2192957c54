import { cut, httpError, stall } from 'fallchain/testing';
import { agent, chat, plainCalls, reasoning } from './workloads.ts';

const BEFORE_OUTPUT = 'Breaks before output';
const AFTER_OUTPUT = 'Breaks after output';
const CALM = 'Calm';
export const GROUPS = [BEFORE_OUTPUT, AFTER_OUTPUT, CALM];

const hang = () => stall('request');
const slowerBy = (ms) => (well) => ({ ...well, delayMs: well.delayMs + ms });
const error = (status, delayMs) => () => httpError(status, { delayMs });

/** Breaks the answer after any of its pieces but the last. */
const afterSomeText =
  (fault) =>
  ({ type: _, ...well }, luck) =>
    fault(1 + Math.floor(luck * (well.text.length - 1)), well);

/**
 * During the incident, `fault(well, luck)` makes the primary's step from the one that it would take if well. It hits
 * `share` of the requests. `slowAllMs` delays every model, and they all still count as working.
 */
export const SCENARIOS = [
  { id: 'hang', name: 'Hang', group: BEFORE_OUTPUT, fault: hang },
  { id: 'cold-hang', name: 'Hang from the start', group: BEFORE_OUTPUT, fault: hang, startMs: 0 },
  { id: 'delay', name: '25 s of delay', group: BEFORE_OUTPUT, fault: slowerBy(25_000) },
  { id: '504', name: '504 after 20 s', group: BEFORE_OUTPUT, fault: error(504, 20_000) },
  { id: '503', name: 'Fast 503', group: BEFORE_OUTPUT, fault: error(503, 80) },
  { id: '529', name: '35% answer 529', group: BEFORE_OUTPUT, fault: error(529, 1500), share: 0.35 },
  {
    id: 'reasoning-hang',
    name: 'Reasoning model hangs',
    group: BEFORE_OUTPUT,
    fault: hang,
    workload: reasoning(0.2),
  },
  { id: 'cut', name: '40% cut', group: AFTER_OUTPUT, fault: afterSomeText(cut), share: 0.4 },
  {
    id: 'stall',
    name: '40% stalled',
    group: AFTER_OUTPUT,
    fault: afterSomeText(stall),
    share: 0.4,
    lateAfterMs: 10_000,
  },
  { id: 'all-slow', name: 'Every route 40 s slow', slowAllMs: 40_000 },
  { id: 'calm-chat', name: 'Calm chat', group: CALM },
  { id: 'calm-hard', name: 'Calm, 1 in 5 hard', group: CALM, workload: reasoning(0.2) },
  { id: 'calm-rarely-hard', name: 'Calm, 1 in 50 hard', group: CALM, workload: reasoning(0.02) },
  { id: 'calm-plain', name: 'Calm plain calls', group: CALM, workload: plainCalls },
  { id: 'calm-agent', name: 'Calm agent', group: CALM, workload: agent },
].map((scenario) => ({ workload: chat, share: 1, ...scenario }));
