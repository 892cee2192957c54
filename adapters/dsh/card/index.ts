import type { Context } from '@deepseek-ai/cordis';
import type { SettingsNamespace } from '@deepseek-ai/dsh-settings';
import Schema from '@deepseek-ai/schemastery';
import { parseDocument } from 'yaml';
import type { LiveConfig } from '../config.ts';
import { settingsDocument } from '../internals.ts';
import { countSecrets } from '../schema.ts';
import { DEFAULT_MODEL_SECTION, type FileNotes, NOTES_SECTION, SECTION } from './file-notes.ts';
import { renderWith, settingsFileOf } from './internals.ts';
import { anchorsOf } from './yaml/aliases.ts';
import { withSection } from './yaml/with-section.ts';

function hiddenKeysIn(value: unknown): FileNotes['hiddenKeys'] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const step = Array.isArray(value) ? Number(key) : key;
    return countSecrets({ [key]: null }) > 0 ? [[step]] : hiddenKeysIn(inner).map((path) => [step, ...path]);
  });
}

/**
 * dsh writes a changed list anew, without its comments, anchors and digits. For the sections that the card
 * saves, this supplies the file's next text; dsh still validates, locks and writes. Where it cannot, the card
 * finds no notes and warns before it saves.
 */
export function serveCard(ctx: Context, config: LiveConfig): void {
  ctx.inject(['settings'], (scoped) => {
    const file = settingsFileOf(scoped.settings);
    if (!file) return;
    scoped.effect(() =>
      renderWith(file, (name, section) => {
        const isOurs = name === SECTION || name === DEFAULT_MODEL_SECTION;
        return isOurs && file.text ? withSection(file.text, name, section) : undefined;
      }),
    );
    // dsh copies a section's base each time that it describes it, so a getter stays current.
    const base: FileNotes = {
      get anchors() {
        return file.text?.includes('&') ? anchorsOf(parseDocument(file.text)) : [];
      },
      get hiddenKeys() {
        return hiddenKeysIn(settingsDocument(file)[SECTION]);
      },
      get refusal() {
        return config.problem;
      },
    };
    scoped.settings.register<object>(NOTES_SECTION as SettingsNamespace, Schema.object({}), { base });
  });
}
