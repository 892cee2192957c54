import { tailFault } from '../adapters/dsh/rules.ts';
import { routeLabel } from '../src/config/entries.ts';
import type { Config } from '../src/config/types.ts';
import { EXIT } from './failure.ts';
import { checkRoutes, liveBlocks } from './live/index.ts';
import { counted, type Report, styled, warningLine } from './output.ts';
import { type HostOption, readFor } from './read.ts';

interface CheckOptions extends HostOption {
  strict?: boolean;
  live?: boolean;
  timeout: number;
  json?: boolean;
}

/** Names alone: an entry's key, URL and options may be secret. */
function outlineOf({ chains, roles, providers }: Config): object {
  return {
    chains: chains.map(({ id, entries, timeSlots }) => ({
      id,
      entries: entries.map(routeLabel),
      timeSlots: timeSlots.map(({ name, chain }) => ({ name, entries: chain.map(routeLabel) })),
    })),
    roles: roles.map(({ id }) => id),
    providers: Object.keys(providers),
  };
}

/** Warnings about a config that is valid but unlikely to work as meant. */
function doubtsAbout({ chains, delegation, policy }: Config, { host }: HostOption): string[] {
  // Other tools' sections are left alone, so the wrong file would otherwise pass in silence.
  if (chains.length === 0 && !delegation) return ['declares no chains'];
  return host === 'dsh' ? chains.flatMap((chain) => tailFault(chain, policy) ?? []) : [];
}

export async function check(file: string, options: CheckOptions): Promise<Report> {
  const config = await readFor(file, options);
  const { chains, roles, providers } = config;
  const warnings = [...config.warnings, ...doubtsAbout(config, options).map((doubt) => `${file}: ${doubt}`)];
  const routes = options.live ? await checkRoutes(config, options.timeout * 1000, !options.json) : undefined;

  const has = (result: string): boolean => routes?.some((route) => route.result === result) ?? false;
  const failsLive = routes !== undefined && (has('dead') || !has('ok'));
  const failsStrict = options.strict && (warnings.length > 0 || has('skipped'));
  const contents = [
    counted(chains.length, 'chain'),
    counted(roles.length, 'role'),
    counted(Object.keys(providers).length, 'provider'),
  ];
  return {
    exitCode: failsLive || failsStrict ? EXIT.failed : EXIT.ok,
    data: { file, warnings, ...outlineOf(config), routes },
    remarks: warnings.map(warningLine),
    blocks: [
      [`${file} is `, styled('green', 'valid'), `: ${contents.join(', ')}.`],
      ...(routes ? liveBlocks(routes) : []),
      ...(failsStrict ? [styled('red', 'With --strict, a warning or a skipped route fails the check.')] : []),
    ],
  };
}
