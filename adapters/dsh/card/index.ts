import { isDeepStrictEqual } from 'node:util';
import type { Context } from '@deepseek-ai/cordis';
import type { SettingsNamespace } from '@deepseek-ai/dsh-settings';
import Schema from '@deepseek-ai/schemastery';
import { parseDocument } from 'yaml';
import type { LiveConfig } from '../config.ts';
import { hookSettingsFile, settingsDocument, settingsFileOf } from '../internals.ts';
import { secretPaths } from '../schema.ts';
import { DEFAULT_MODEL_SECTION, type FileNotes, NOTES_SECTION, SECTION } from './file-notes.ts';
import { anchorsOf } from './yaml/aliases.ts';
import { parseYaml } from './yaml/digits.ts';
import { withSection } from './yaml/with-section.ts';

/** dsh reads `model: 4.10` as 4.1, which is another model. Other plugins' sections stay as dsh read them. */
function withDigitsKept(text: string, document: Record<string, unknown>): Record<string, unknown> {
  if (!document[SECTION]) return document;
  const section = parseYaml(text).toJS()?.[SECTION];
  return isDeepStrictEqual(section, document[SECTION]) ? document : { ...document, [SECTION]: section };
}

/**
 * dsh writes a changed list anew, without its comments, anchors and digits. For the sections that the plugin
 * saves, this supplies the file's next text; dsh still validates, locks and writes. Where it cannot, the card
 * finds no notes and warns before it saves.
 */
export function serveCard(ctx: Context, config: LiveConfig): void {
  ctx.inject(['settings'], (scoped) => {
    const file = settingsFileOf(scoped.settings);
    if (!file) return;
    scoped.effect(() =>
      hookSettingsFile(file, {
        read: withDigitsKept,
        write(name, section) {
          const isOurs = name === SECTION || name === DEFAULT_MODEL_SECTION;
          return isOurs && file.text ? withSection(file.text, name, section) : undefined;
        },
      }),
    );
    // dsh copies a section's base each time that it describes it, so a getter stays current.
    const base: FileNotes = {
      get anchors() {
        return file.text?.includes('&') ? anchorsOf(parseDocument(file.text)) : [];
      },
      get hiddenKeys() {
        return secretPaths(settingsDocument(file)[SECTION]);
      },
      get refusal() {
        return config.problem;
      },
    };
    scoped.settings.register<object>(NOTES_SECTION as SettingsNamespace, Schema.object({}), { base });
  });
}
