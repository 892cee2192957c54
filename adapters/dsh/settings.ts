import { isDeepStrictEqual } from 'node:util';
import type { Context } from '@deepseek-ai/cordis';
import type { SettingsNamespace } from '@deepseek-ai/dsh-settings';
import { ConfigError } from '../../src/config/problems.ts';
import { isMapping } from '../../src/config/schema/structure.ts';
import type { Logger } from '../../src/index.ts';
import { SECTION } from './card/file-notes.ts';
import { hasSections, onRowChange, readRow } from './compat.ts';
import type { LiveConfig } from './config.ts';
import { dropBareSection, settingsDocument } from './internals.ts';
import { layered } from './layered.ts';
import { secretPaths, sectionSchema } from './schema.ts';
import { afterFileChange, strayKeys, syntaxChecker } from './settings-file.ts';
import { warnOfUnknownRoutes } from './unknown-routes.ts';

export const NAMESPACE = SECTION as SettingsNamespace;

const HIDDEN_KEY =
  'The fallbacks settings hold an api_key, which this save would lose. Remove it in settings.yaml first.';
const MISPLACED = `belongs under "${NAMESPACE}:", where it needs an indent`;
const nestedAdvice = (key: string): string =>
  key === NAMESPACE ? 'belongs at the top, with no indent' : `belongs under "${NAMESPACE}:"`;

/** Follows the `fallbacks` section of dsh's settings, laid over the plugin's row. */
function followSection(ctx: Context, base: object, config: LiveConfig, tell: () => void): void {
  const { settings } = ctx;
  const syntaxFault = syntaxChecker(settings.documentPath);
  const stored = (): unknown => settingsDocument(settings)[NAMESPACE] ?? undefined;
  let seen: unknown;
  let isRegistered = false;

  const load = (): void => {
    const [section, strays, syntax] = [stored(), strayKeys(settings), syntaxFault()];
    if (isDeepStrictEqual([section, strays, syntax], seen)) return;
    seen = [section, strays, syntax];
    const misplaced = [
      ...Object.keys(strays.routing).map((key) => ({ path: [key], message: MISPLACED })),
      ...strays.nested.map(({ owner, key }) => ({ path: [owner, key], message: nestedAdvice(key) })),
    ];
    const written = {
      ...(isMapping(section) ? (layered(base, section) as object) : base),
      ...strays.routing,
      ...Object.fromEntries(strays.nested.map(({ key, value }) => [key, value])),
    };
    if (syntax) config.refuse(syntax.message, written, syntax.mentionsDelegation);
    else if (section !== undefined && !isMapping(section))
      config.refuse(`${NAMESPACE}: must be a mapping of keys, such as chains.`, written);
    else if (misplaced.length > 0) config.refuse(new ConfigError(misplaced).message, written);
    else
      config.load(
        written,
        strays.others.map((key) => `${key}: is ignored; it ${MISPLACED}`),
      );
    tell();
  };

  /** dsh asks about a save and about the file alike. A bad file is let through, so that the card can mend it. */
  const validate = (section: object): void => {
    if (isDeepStrictEqual(section, layered(base, stored()))) load();
    // The browser is never sent a key, so a list that it saves would lose the ones in it.
    else if (secretPaths(section).length < secretPaths(stored()).length) throw new Error(HIDDEN_KEY);
    else config.check(section);
  };

  const look = (): void => {
    try {
      dropBareSection(settings, NAMESPACE);
      if (!isRegistered && isMapping(stored() ?? {})) {
        settings.register<object>(NAMESPACE, sectionSchema(base), { base, validate }).watch(load);
        isRegistered = true;
      }
      load();
    } catch (error) {
      // dsh would swallow this, and the section's pin with it.
      seen = undefined;
      config.refuse(`They cannot be read: ${(error as Error).message}`, base, true);
      tell();
    }
  };

  look();
  // dsh tells nobody of a section that is bare or no mapping, or of a file that it cannot parse.
  ctx.on('agent/inbox/inserted', look);
  const file = settings.documentPath;
  if (file) ctx.effect(() => afterFileChange(file, look));
}

/** Keeps `config` on the last good settings, and says when the stored ones are not those. */
export function followSettings(ctx: Context, row: object | undefined, config: LiveConfig, log: Logger): void {
  let told: (string | undefined)[] = [];
  const tell = (): void => {
    const { problem, written } = config;
    if (problem && !told.includes(problem)) log.error(problem);
    for (const warning of written.warnings) if (!told.includes(warning)) log.warn(warning);
    told = [problem, ...written.warnings];
  };

  let followsRow = true;
  // The settings may yet complete the row, so its faults wait for them, or for the first message.
  config.load(readRow(row));
  ctx.on('agent/inbox/inserted', tell);
  onRowChange(ctx, () => {
    if (followsRow) config.load(readRow(row));
    tell();
  });
  warnOfUnknownRoutes(ctx, config, tell);
  ctx.inject(['settings'], (scoped) => {
    if (!hasSections(scoped.settings)) return tell();
    // The row alone must not pass for the last good settings, since the stored ones may pin children.
    if (followsRow) config.load({});
    followsRow = false;
    followSection(scoped, readRow(row), config, tell);
  });
}
