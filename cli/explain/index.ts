import { findChain } from '../../src/chains/chain.ts';
import { createRoute } from '../../src/chains/route.ts';
import { assertDispatchable, buildRouteList } from '../../src/chains/route-list.ts';
import { AUTO } from '../../src/config/chains.ts';
import type { ChainConfig, Config, TimeSlot } from '../../src/config/types.ts';
import { activeSlot } from '../../src/slots/index.ts';
import { localTime } from '../../src/slots/local-time.ts';
import { EXIT } from '../failure.ts';
import { type Report, styled, warningLine } from '../output.ts';
import { type HostOption, readFor } from '../read.ts';
import { type ChildOptions, explainChild } from './child.ts';
import { parseMoment, wallClock } from './moment.ts';
import { describeRoute, policyLines, routeLines } from './routes.ts';
import { dayName, describeWeek, drawWeek, weekOf, windowOf } from './week.ts';

interface ExplainOptions extends HostOption, ChildOptions {
  chain?: string;
  at?: string;
  child?: boolean;
}

const defaultChainId = ({ chains }: Config): string =>
  (chains.find(({ id }) => id === AUTO) ?? chains[0])?.id ?? AUTO;

function zoneOf(config: Config, { timeSlots }: ChainConfig): string {
  const custom = timeSlots.find((slot) => slot.kind === 'custom');
  return config.tz ?? custom?.tz ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

function slotReason({ id, timeSlots }: ChainConfig, slot: TimeSlot | undefined): string {
  if (slot) return `The time slot ${slot.name} (${windowOf(slot)}) is in force for chain ${id}.`;
  return `Chain ${id} uses its own entries: ${timeSlots.length > 0 ? 'no time slot holds' : 'it has no time slots'}.`;
}

export async function explain(file: string, options: ExplainOptions): Promise<Report> {
  const config = await readFor(file, options);
  const parent = findChain(config, options.chain ?? defaultChainId(config));
  const zone = zoneOf(config, parent);
  const at = options.at === undefined ? Date.now() : parseMoment(options.at, zone);
  const isChild = options.child || (options.role ?? options.pin) !== undefined;
  const child = isChild ? explainChild(config, parent, at, options) : undefined;
  const chain = child?.chain ?? parent;
  const entries = activeSlot(chain.timeSlots, at)?.chain ?? chain.entries;
  const routeList = buildRouteList(entries, (entry) => createRoute(entry, undefined, {}));
  assertDispatchable(chain.id, routeList);

  // Unless its role or its pin is a chain, a child's routes follow its parent's slots.
  const timed = child?.reason === 'role-chain' || child?.reason === 'pinned-chain' ? chain : parent;
  const slot = activeSlot(timed.timeSlots, at);
  const week = timed.timeSlots.length > 0 ? weekOf(timed.timeSlots, at, zone) : undefined;
  const routes = routeList.routes.map(({ entry }) => describeRoute(entry));
  const why = [slotReason(timed, slot), ...(child?.why ?? [])];
  const warnings = [...config.warnings, ...(child?.warnings ?? [])];
  const who = child ? `A child${child.role ? ` with the role ${child.role}` : ''} of` : 'A request on';
  const when = `${dayName(localTime(zone, at).day)} ${wallClock(at, zone)} ${zone}`;
  return {
    exitCode: EXIT.ok,
    data: {
      chain: parent.id,
      at: new Date(at).toISOString(),
      timeZone: zone,
      slot: slot?.name ?? null,
      child: child && { role: child.role, reason: child.reason, pinnedBy: child.pinnedBy },
      routes,
      policy: chain.policy,
      skipped: routeList.excluded,
      why,
      warnings,
      week: week && describeWeek(week),
    },
    remarks: warnings.map(warningLine),
    blocks: [
      styled('bold', `${who} chain ${parent.id}, ${when}`),
      ...routeLines(routes),
      ...routeList.excluded.map(({ route, skipped }) => styled('dim', `  -  ${route}  skipped: ${skipped}`)),
      '',
      ...why,
      ...policyLines(chain.policy),
      ...(week ? ['', ...drawWeek(timed, week, at, zone)] : []),
    ],
  };
}
