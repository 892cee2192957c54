import type { Session, SessionEvent } from '@deepseek-ai/dsh-session';
import { describeCandidates } from '../../src/chains/route-list.ts';
import { routeName } from '../../src/config/entries.ts';
import { describePolicyValue } from '../../src/config/policy.ts';
import type { Policy, TimeSlot } from '../../src/config/types.ts';
import { type ChainSpec, type Config, rolesOf } from '../../src/index.ts';
import { CHAIN_PROVIDER, type RouteList } from '../../src/internal.ts';
import { activeSlot } from '../../src/slots/index.ts';
import type { BoundChain, Catalog, ModelInfo } from './catalog.ts';
import { allEvents } from './compat.ts';
import { tailProblem } from './provider.ts';
import { answeredBy } from './replay.ts';
import { clockTime, describeReturn, describeSwitch, reasonOf } from './rows.ts';
import { type SessionState, sharesHealth } from './sessions.ts';

const DAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

const hhmm = (minutes: number): string =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => `${part}`.padStart(2, '0')).join(':');

const listed = (title: string, lines: string[]): string[] =>
  lines.length === 0 ? [`${title}: none`] : [`${title}:`, ...lines.map((line) => `  ${line}`)];

function describeRoutes({ routes, excluded }: RouteList<ModelInfo>): string {
  const order = routes
    .map(({ name, target }) => (target ? name : `${name} (its catalog failed)`))
    .join(' -> ');
  return (order || 'no route') + (excluded.length > 0 ? `; skipped: ${describeCandidates(excluded)}` : '');
}

function describeSlot(slot: TimeSlot): string {
  if (slot.kind === 'preset') return slot.name;
  const days = slot.days.map((day) => ` ${DAYS[day]}`).join('');
  return `${slot.name} (${hhmm(slot.start)}-${hhmm(slot.end)}${days} ${slot.tz})`;
}

/** Who gave the session's last answer, from its log, and why that was not the first model. */
export function answerReport(session: Session, state: SessionState): string[] {
  const routeOf = (event?: SessionEvent): string | undefined =>
    event?.type === 'assistant/message' ? answeredBy(event.data.message) : undefined;
  const last = allEvents(session).findLast(routeOf);
  const route = routeOf(last);
  if (!last || !route) return [];
  const outages = [...state.outages.values()].flatMap((told) => (told === 'no answer' ? [] : told));
  const outage = outages.find(({ to }) => to === route || to.startsWith(`${route}#`));
  const isFromChain =
    last.type === 'assistant/message' && last.data.message.source.provider === CHAIN_PROVIDER;
  const why = outage && isFromChain ? ` (${reasonOf(outage)} on ${outage.from})` : '';
  return [`Last answer: ${route}${why}, at ${clockTime(last.time)}`];
}

/** The chain that a session is on, as it stands now. */
export function chainReport(config: Config, chain: ChainSpec, bound: BoundChain): string[] {
  const slot = activeSlot(chain.timeSlots, Date.now());
  return [
    `Chain: ${chain.id}${chain.label ? ` (${chain.label})` : ''}${chain.pinned ? ', pinned' : ''}`,
    `Routes: ${describeRoutes(bound.routeList(slot?.chain ?? chain.entries))}`,
    `Time slot: ${slot ? describeSlot(slot) : 'none'}`,
    tailProblem(config, chain) ?? [],
  ].flat();
}

export function benchReport(
  config: Config,
  chain: ChainSpec,
  bound: BoundChain,
  state: SessionState,
): string[] {
  const ids = new Set(bound.routeLists.flatMap(({ routes }) => routes.map(({ id }) => id)));
  const benched = state
    .fallbacksFor(chain)
    .status()
    .filter(({ routeId }) => ids.has(routeId));
  const isProbed = sharesHealth(config, chain);
  return listed(
    'Benched',
    benched.map((bench) => `${bench.route}: ${bench.code}, ${describeReturn(bench, isProbed)}`),
  );
}

export function sessionReport({ role, switches }: SessionState): string[] {
  const lines = switches.map((change) => `${clockTime(change.at)} ${describeSwitch(change)}`);
  return [`Role: ${role ?? 'none'}`, ...listed('Recent switches', lines.reverse())];
}

async function declaredChainReport(config: Config, chain: ChainSpec, catalog: Catalog): Promise<string[]> {
  const bound = await catalog.bind(chain);
  const details = [
    ...chain.timeSlots.map((slot) => `${describeSlot(slot)}: ${describeRoutes(bound.routeList(slot.chain))}`),
    tailProblem(config, chain) ?? [],
  ].flat();
  return [
    `${chain.id}: ${describeRoutes(bound.routeList(chain.entries))}`,
    ...details.map((line) => `  ${line}`),
  ];
}

function delegationReport({ delegation }: Config): string[] {
  if (!delegation) return [];
  const { pin, fallbackProviders: backups } = delegation;
  return [
    `pin: ${pin ? routeName({ provider: "(the parent's)", model: "(the parent's)", ...pin }) : 'none'}`,
    `fallback_providers: ${typeof backups === 'string' ? backups : backups.map(routeName).join(' -> ') || 'none'}`,
  ];
}

/** dsh's providers fit the history themselves. */
const policyReport = ({ fitHistory: _unused, ...policy }: Policy): string[] =>
  Object.entries(policy).map(([key, value]) => `${key}: ${describePolicyValue(key, value)}`);

/** The settings in force, with each entry checked against dsh's catalog. It calls no model. */
export async function configReport(config: Config, catalog: Catalog): Promise<string[]> {
  const chains = new Set([...config.chains, ...config.roles.flatMap((role) => role.chain ?? [])]);
  const reports = await Promise.all([...chains].map((chain) => declaredChainReport(config, chain, catalog)));
  const roles = rolesOf(config).map(({ id, chain }) => (chain ? `${id} (chain ${chain.id})` : id));
  return [
    ...listed('Chains', reports.flat()),
    `Roles: ${roles.join(', ') || 'none'}`,
    ...listed('Delegation', delegationReport(config)),
    ...listed('Policy', policyReport(config.policy)),
  ];
}
