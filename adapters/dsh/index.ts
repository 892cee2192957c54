import type { Context } from '@deepseek-ai/cordis';
import { guardLogger } from '../../src/logger.ts';
import { Announcer, loggerOf, remindOfSettings } from './announce.ts';
import { serveCard } from './card/index.ts';
import { Catalog } from './catalog.ts';
import { applyRoles } from './child-role.ts';
import { registerCommand } from './command.ts';
import { onCatalogChange, PLUGIN } from './compat.ts';
import { LiveConfig } from './config.ts';
import { interceptDispatches, routeMissedChildren } from './dispatch.ts';
import { warnOfMissingInternals } from './internals.ts';
import { projectBadge } from './projection.ts';
import { provideChains } from './provider.ts';
import { followRetries } from './retries.ts';
import { Seeds } from './seeds.ts';
import { FallbacksService, SERVICE } from './service.ts';
import { Sessions } from './sessions.ts';
import { followSettings } from './settings.ts';
import { contributeToTui } from './tui.ts';

export { Config } from './schema.ts';
export type { EffectiveRole, Seed, SeedOutcome, SeedRevertOutcome } from './seeds.ts';
export type { DeclaredRole, FallbacksService, FallbacksStatus } from './service.ts';

export const name: string = PLUGIN;
export const inject: string[] = ['llm'];

/** The dsh plugin. `row` holds the same keys as the `fallbacks` settings, which override it. */
export function apply(ctx: Context, row?: object): void {
  const config = new LiveConfig();
  const announcer = new Announcer(ctx);
  const log = guardLogger(loggerOf((level, line) => announcer.say(level, line)));
  if (ctx.get(SERVICE)) {
    log.error('Another fallbacks plugin is mounted, so this one stays off. Remove dsh-llm-fallbacks.');
    return;
  }
  const sessions = new Sessions(ctx, config, announcer);
  const catalog = new Catalog(ctx.llm);
  onCatalogChange(ctx, () => catalog.forget());
  provideChains(ctx, { config, catalog, sessions, log });
  serveCard(ctx, config);
  followRetries(ctx, sessions);
  warnOfMissingInternals(ctx, log);
  followSettings(ctx, row, config, log);
  remindOfSettings(ctx, config, announcer);
  interceptDispatches(ctx, config, sessions);
  routeMissedChildren(ctx, config, sessions);
  applyRoles(ctx, config, sessions);
  projectBadge(ctx);
  registerCommand(ctx, { config, catalog, sessions });
  contributeToTui(ctx, config);
  new FallbacksService(ctx, { config, sessions, seeds: new Seeds(ctx, config, log) });
}
