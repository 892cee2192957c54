import { type ReadOptions, readConfig } from '../integrations/node/read-config.ts';
import { lacksOfficialTail, routeName } from '../src/config/entries.ts';
import type { Config } from '../src/config/types.ts';
import { EXIT } from './failure.ts';
import { checkRoutes, liveBlocks } from './live/index.ts';
import { counted, type Report, styled, warningLine } from './output.ts';

interface CheckOptions extends ReadOptions {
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
      entries: entries.map(routeName),
      timeSlots: timeSlots.map(({ name, chain }) => ({ name, entries: chain.map(routeName) })),
    })),
    roles: roles.map(({ id }) => id),
    providers: Object.keys(providers),
  };
}

/** What loads without a word, but will not do what its author hopes. */
function doubtsAbout({ chains, delegation, policy }: Config, { host }: ReadOptions): string[] {
  // Other tools' sections are left alone, so the wrong file would otherwise pass in silence.
  if (chains.length === 0 && !delegation) return ['declares no chains'];
  const refused = host === 'dsh' && policy.requireOfficialTail ? chains.filter(lacksOfficialTail) : [];
  return refused.map(
    ({ id }) =>
      `dsh refuses calls to ${id} until it ends in an exact deepseek-official model, or requireOfficialTail is false`,
  );
}

export async function check(file: string, options: CheckOptions): Promise<Report> {
  const config = await readConfig(file, options);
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
