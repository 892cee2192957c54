import { routeName } from '../../../src/config/entries.ts';
import { layered } from '../layered.ts';
import { checkDraft, findingsIn } from './draft/check.ts';
import { consequencesOf } from './draft/consequences.ts';
import { nextDefaultModel } from './draft/default-model.ts';
import { conflictsOf, draftOf, type Edit, editsFor } from './draft/edits.ts';
import type { Route } from './draft/entries.ts';
import type { Finding } from './draft/finding.ts';
import { writesFor } from './draft/layers.ts';
import { withRenames } from './draft/references.ts';
import type { Section } from './draft/tree.ts';
import type { CatalogProvider, SettingsHost, StoredSettings } from './host-types.ts';

interface Facts {
  settings?: StoredSettings;
  edits: readonly Edit[];
  catalog?: readonly CatalogProvider[];
  phase: 'idle' | 'saving' | 'saved';
  readError?: string;
  saveError?: string;
  catalogError?: string;
  /** The section was saved, but dsh's default model could not follow it. */
  defaultModelError?: { value: string; reason: string };
}

export interface CardState extends Facts {
  stored: Section;
  draft: Section;
  /** The draft as a save would write it. */
  written: Section;
  findings: readonly Finding[];
  conflicts: readonly string[];
  canSave: boolean;
}

function stateOf(facts: Facts): CardState {
  const stored = (layered(facts.settings?.base, facts.settings?.user) ?? {}) as Section;
  const draft = draftOf(stored, facts.edits);
  const edits = editsFor(stored, draft, facts.edits);
  const written = withRenames(draft);
  const findings = [
    ...checkDraft(written, findingsIn(stored)),
    ...(facts.settings ? consequencesOf({ stored, draft, written }, facts.settings) : []),
  ];
  const conflicts = conflictsOf(stored, edits);
  const isSound = conflicts.length === 0 && !findings.some(({ blocksSave }) => blocksSave);
  const canSave = isSound && edits.length > 0 && facts.settings?.writable === true;
  return { ...facts, edits, stored, draft, written, findings, conflicts, canSave };
}

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Holds the draft outside the card, so that closing the settings dialog loses nothing. */
export class CardStore {
  readonly #host: SettingsHost;
  readonly #listeners = new Set<() => void>();
  #state = stateOf({ edits: [], phase: 'idle' });
  #lastRead: Promise<unknown> = Promise.resolve();

  constructor(host: SettingsHost) {
    this.#host = host;
  }

  readonly getSnapshot = (): CardState => this.#state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  readonly edit = (change: (draft: Section) => Section): void => {
    const { stored, draft, edits, phase } = this.#state;
    if (phase !== 'saving')
      this.#set({ edits: editsFor(stored, change(draft), edits), phase: 'idle', saveError: undefined });
  };

  /** Reads the settings and the catalog anew, if the card is on screen. */
  async refresh(): Promise<void> {
    // A save announces itself half-way, when the file is new and the draft still old.
    if (this.#listeners.size === 0 || this.#state.phase === 'saving') return;
    await Promise.all([
      this.#read().catch((error) => this.#set({ readError: messageOf(error) })),
      this.#host.catalog().then(
        (catalog) => this.#set({ catalog, catalogError: undefined }),
        (error) => this.#set({ catalogError: messageOf(error) }),
      ),
    ]);
  }

  discard(): void {
    this.edit(() => this.#state.stored);
  }

  resolveConflicts(winner: 'draft' | 'file'): void {
    const { stored, draft, edits, conflicts } = this.#state;
    const others = edits.filter(({ key }) => !conflicts.includes(key));
    this.#set({ edits: winner === 'draft' ? editsFor(stored, draft, []) : others });
  }

  async save(): Promise<void> {
    if (!this.#state.canSave || this.#state.phase === 'saving') return;
    this.#set({ phase: 'saving', saveError: undefined, defaultModelError: undefined });
    try {
      // dsh neither announces nor counts a file edit that it finds invalid, so the revision alone is no guard.
      const settings = await this.#read();
      const { stored, draft, written, canSave } = this.#state;
      if (!canSave) return this.#set({ phase: 'idle' });
      await this.#host.write(writesFor(stored, written, settings.base), settings.revision);
      const next = nextDefaultModel(stored, draft, settings.defaultModel);
      if (next) await this.#setDefaultModel(next);
      const saved = {
        ...settings,
        base: undefined,
        user: written,
        defaultModel: next ?? settings.defaultModel,
      };
      this.#set({ settings: saved, edits: [], phase: 'saved' });
    } catch (error) {
      this.#set({ phase: 'idle', saveError: messageOf(error) });
    }
    await this.refresh();
  }

  async #setDefaultModel(route: Route): Promise<void> {
    await this.#host.setDefaultModel(route).catch((error) => {
      this.#set({ defaultModelError: { value: routeName(route), reason: messageOf(error) } });
    });
  }

  /** One at a time, so that a slow answer never replaces a newer one. */
  #read(): Promise<StoredSettings> {
    const read = this.#lastRead.then(async () => {
      const settings = await this.#host.read();
      this.#set({ settings, readError: undefined });
      return settings;
    });
    this.#lastRead = read.catch(() => undefined);
    return read;
  }

  #set(change: Partial<Facts>): void {
    this.#state = stateOf({ ...this.#state, ...change });
    for (const listener of this.#listeners) listener();
  }
}
