// All that differs between versions of dsh's web client. Features are detected, never version numbers.
import { CHAIN_PROVIDER } from '../../../src/config/types.ts';
import { DEFAULT_MODEL_SECTION, type FileNotes, NOTES_SECTION, SECTION } from '../card/file-notes.ts';
import type { Route } from './draft/entries.ts';
import type { WriteOp } from './draft/layers.ts';
import type { CatalogProvider, ClientContext, SettingsHost, StoredSettings } from './host-types.ts';

/** The card's slot until 0.1.5, and from 0.1.6. A slot that the host lacks is never filled. */
export const CARD_SLOTS = [
  { name: 'settings.plugin.item', key: SECTION, framed: true },
  { name: 'plugins.bundle.config', key: 'fallchain', framed: false },
] as const;

type Result<T> = { ok: true; value: T } | { ok: false; error: { message: string } };
type View = Pick<StoredSettings, 'base' | 'user' | 'revision'> & { ns: string; value: unknown };
type Described = { writable: boolean; namespaces: View[] };
type Models = { groups: CatalogProvider[]; failures?: Omit<CatalogProvider, 'models'>[] };

interface Remote {
  describe(): Promise<Result<Described>>;
  mutate(ns: string, ops: WriteOp[], expectedRevision?: number): Promise<Result<unknown>>;
  modelCatalog(): Promise<Result<Models>>;
}

type Call<T> = (request: object) => Promise<{ result: Result<T> }>;

interface Api {
  settings: { describe: Call<Described>; mutate: Call<unknown> };
  llm: { models: Call<Models> };
}

/** `connection.api` gave way to the `remote.*` services in 0.1.2. */
function remoteOf(ctx: ClientContext): Remote {
  const api = (ctx.get('connection') as { api?: Api } | undefined)?.api;
  if (api) {
    return {
      describe: async () => (await api.settings.describe({})).result,
      mutate: async (ns, ops, expectedRevision) =>
        (await api.settings.mutate({ ns, ops, expectedRevision })).result,
      modelCatalog: async () => (await api.llm.models({})).result,
    };
  }
  const service = (name: string): Remote => {
    const found = ctx.get(name);
    if (!found) throw new Error(`this version of dsh has neither connection.api nor ${name}`);
    return found as Remote;
  };
  return {
    describe: () => service('remote.settings').describe(),
    mutate: (...request) => service('remote.settings').mutate(...request),
    modelCatalog: () => service('remote.session').modelCatalog(),
  };
}

function unwrap<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(result.error.message);
  return result.value;
}

/** Bypasses the host's settings scope, whose `set` hides a refusal. */
export function settingsHostOf(ctx: ClientContext): SettingsHost {
  return {
    async read(): Promise<StoredSettings> {
      const { writable, namespaces } = unwrap(await remoteOf(ctx).describe());
      const viewOf = (name: string): View | undefined => namespaces.find(({ ns }) => ns === name);
      const view = viewOf(SECTION);
      if (!view) throw new Error(`dsh serves no "${SECTION}" settings`);
      return {
        base: view.base,
        user: view.user,
        revision: view.revision,
        writable,
        defaultModel: viewOf(DEFAULT_MODEL_SECTION)?.value as Route | undefined,
        file: viewOf(NOTES_SECTION)?.base as FileNotes | undefined,
      };
    },
    async write(ops, expectedRevision): Promise<void> {
      unwrap(await remoteOf(ctx).mutate(SECTION, ops, expectedRevision));
    },
    async setDefaultModel(route): Promise<void> {
      const ops = Object.entries(route).map(([key, value]): WriteOp => ({ op: 'set', path: [key], value }));
      unwrap(await remoteOf(ctx).mutate(DEFAULT_MODEL_SECTION, ops));
    },
    async catalog(): Promise<CatalogProvider[]> {
      const { groups, failures = [] } = unwrap(await remoteOf(ctx).modelCatalog());
      const unlisted = failures.map(({ id, name }) => ({ id, name, models: [] }));
      return [...groups, ...unlisted].filter(({ id }) => id !== CHAIN_PROVIDER);
    },
  };
}

interface Events {
  $on(event: string, listener: () => void): () => void;
}

/** dsh forwards these on every version, whereas its form service changes from `settingsScope` to `configForms`. */
export function onHostChange(ctx: ClientContext, listener: () => void): void {
  ctx.on('connection/reset', listener);
  ctx.inject(['remote'], (child) => {
    const remote = child.get('remote') as Events;
    for (const event of ['settings/document-updated', 'llm/adapters-updated'])
      child.effect(() => remote.$on(event, listener));
  });
}
