import { EventEmitter } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import Schema from '@deepseek-ai/schemastery';
import { expect, test, vi } from 'vitest';
import {
  chainsIn,
  withChainDeclared,
  withChainId,
  withoutChain,
} from '../../../adapters/dsh/client/draft/chains.ts';
import { withValue } from '../../../adapters/dsh/client/draft/tree.ts';
import { onHostChange, settingsHostOf } from '../../../adapters/dsh/client/host-versions.ts';
import { CardStore } from '../../../adapters/dsh/client/store.ts';
import { boot } from '../support.ts';

const TAIL = 'deepseek-official/any';
const AUTO = { id: 'Auto', entries: ['mock/A', TAIL] };

const resultOf = async (call) => {
  try {
    return { ok: true, value: await call() };
  } catch (error) {
    return { ok: false, error };
  }
};

/** The card's store on dsh's real settings service, reached as on hosts that have `remote.*` services. */
async function openStore(fallbacks, options = {}) {
  const isText = typeof fallbacks === 'string';
  const host = await boot(isText ? {} : fallbacks, {}, options);
  const { settings } = host.ctx;
  if (isText) {
    writeFileSync(host.settingsPath, fallbacks);
    await settings.refresh();
  }
  const services = {
    'remote.settings': {
      describe: () =>
        resultOf(() => ({ writable: true, namespaces: settings.describe({ redactSecrets: true }) })),
      mutate: (...request) => resultOf(() => settings.mutate(...request)),
    },
    'remote.session': {
      modelCatalog: () =>
        resultOf(() => ({
          groups: ['mock', 'FallbacksChain'].map((id) => ({ id, name: id, models: [{ id: 'A' }] })),
          failures: [{ id: 'down', name: 'Down' }],
        })),
    },
  };
  const store = new CardStore(settingsHostOf({ get: (name) => services[name] }));
  store.subscribe(() => {});
  await store.refresh();
  const stored = () => settings.describe().find(({ ns }) => ns === 'fallbacks').user;
  return {
    store,
    services,
    settings,
    fileText: () => readFileSync(host.settingsPath, 'utf8'),
    messages: () => store.getSnapshot().findings.map(({ message }) => message),
    stored,
    set: (path, value) => store.edit((draft) => withValue(draft, path, value)),
    /** What dsh's file watcher does. */
    editFile: (section) => settings.publish({ fallbacks: section }),
  };
}

test('the catalog leaves out the chains, and keeps a provider that failed to list its models', async () => {
  const { store } = await openStore({});
  expect(store.getSnapshot().catalog.map(({ id }) => id)).toEqual(['mock', 'down']);
});

test("the row's config is shown, is not copied into the file, and can be cleared", async () => {
  const { store, set, stored } = await openStore({}, { row: { chains: [AUTO], retries: 2 } });
  expect(store.getSnapshot().draft).toEqual({ chains: [AUTO], retries: 2 });
  set(['retries'], undefined);
  set(['cooldownMs'], 5);
  await store.save();
  expect(stored()).toEqual({ retries: null, cooldownMs: 5 });
  expect(store.getSnapshot()).toMatchObject({ phase: 'saved', edits: [], findings: [] });
});

test('an edit that is undone leaves nothing to save', async () => {
  const { store, set } = await openStore({ chains: [AUTO] });
  set(['chains', 0, 'label'], 'x');
  expect(store.getSnapshot().canSave).toBe(true);
  set(['chains', 0, 'label'], undefined);
  expect(store.getSnapshot()).toMatchObject({ canSave: false, edits: [] });
});

test('an invalid file edit, which dsh does not announce, is not overwritten', async () => {
  const { store, set, stored, editFile } = await openStore({ chains: [AUTO] });
  set(['chains', 0, 'label'], 'Mine');
  const halfTyped = { chains: [AUTO, { entries: ['mock/B'] }] };
  editFile(halfTyped);
  await store.save();
  expect(stored()).toEqual(halfTyped);
  expect(store.getSnapshot().conflicts).toEqual(['chains']);
  store.resolveConflicts('file');
  expect(store.getSnapshot().draft).toEqual(halfTyped);
});

test("a key that the browser cannot see survives a save of its entry's list", async () => {
  const fallbacks = {
    chains: [{ id: 'Auto', entries: [{ provider: 'mock', model: 'A', api_key: 'sk-1' }, TAIL] }],
  };
  const { store, set, stored, messages } = await openStore(fallbacks);
  expect(JSON.stringify(store.getSnapshot())).not.toContain('sk-1');
  set(['chains', 0, 'label'], 'Mine');
  await store.save();
  expect(stored()).toEqual(fallbacks);
  expect(messages()).toEqual(['problem.hiddenKey']);
});

test("a refused write keeps the draft, and gives the host's words", async () => {
  const { store, set, services } = await openStore({});
  services['remote.settings'].mutate = async () => ({ ok: false, error: { message: 'disk full' } });
  set(['retries'], 1);
  await store.save();
  expect(store.getSnapshot()).toMatchObject({ saveError: 'disk full', draft: { retries: 1 }, canSave: true });
});

test('a host with no known settings API is named as the cause', async () => {
  const store = new CardStore(settingsHostOf({ get: () => undefined }));
  store.subscribe(() => {});
  await store.refresh();
  expect(store.getSnapshot().readError).toContain('remote.settings');
});

test.each(['settings/document-updated', 'llm/adapters-updated', 'connection/reset'])(
  '%s reaches the card',
  (event) => {
    const [listener, events] = [vi.fn(), new EventEmitter()];
    const on = (name, handler) => events.on(name, handler);
    const ctx = {
      on,
      inject: (_, apply) => apply(ctx),
      get: () => ({ $on: on }),
      effect: (start) => start(),
    };
    onHostChange(ctx, listener);
    events.emit(event);
    expect(listener).toHaveBeenCalledOnce();
  },
);

test.each([
  {
    text: `fallbacks:
  # from the old plugin
  rootChain: # by price
    - mock/A # cheap
    # the last resort
    - ${TAIL}
`,
    entries: ['mock/A', TAIL],
  },
  {
    text: `fallbacks:
  model:
    # the usual one
    provider: mock
    default: 4.10 # newest
    api_mode: chat
  fallback_providers:
    # the last resort
    - { provider: deepseek-official, model: any, api_mode: chat } # paid
`,
    entries: [
      { provider: 'mock', model: '4.10', api_mode: 'chat' },
      { provider: 'deepseek-official', model: 'any', api_mode: 'chat' },
    ],
  },
])("Convert keeps the comments, digits and other tools' keys: %#", async ({ text, entries }) => {
  const { store, stored, fileText } = await openStore(text);
  store.edit((draft) => withChainDeclared(draft, chainsIn(draft)[0]));
  await store.save();
  expect(stored()).toEqual({ chains: [{ id: 'Auto', entries }] });
  const traces = (version) => version.match(/#.*|4\.10/g).sort();
  expect(traces(fileText())).toEqual(traces(text));
});

test('where dsh writes the file its own way, the card says what a save loses', async () => {
  const { store, set, services, messages } = await openStore({ chains: [AUTO] });
  set(['chains', 0, 'label'], 'Mine');
  expect(messages()).toEqual([]);
  const { value } = await services['remote.settings'].describe();
  value.namespaces = value.namespaces.filter(({ ns }) => ns === 'fallbacks');
  services['remote.settings'].describe = async () => ({ ok: true, value });
  await store.refresh();
  expect(messages()).toEqual(['note.rewritten']);
  expect(store.getSnapshot().canSave).toBe(true);
});

test.each([
  [[AUTO, { id: 'Other', entries: [TAIL] }], { provider: 'FallbacksChain', model: 'Other' }],
  [[AUTO], { provider: 'mock', model: 'A' }],
])("removing the default model's chain leaves new sessions a model: %#", async (chains, expected) => {
  const { store, settings, messages } = await openStore({ chains });
  const base = { provider: 'FallbacksChain', model: 'Auto' };
  const defaultModel = settings.register('agent-default-model', Schema.any(), { base });
  await store.refresh();
  store.edit((draft) => withoutChain(draft, chainsIn(draft)[0]));
  expect(messages()).toEqual(['note.defaultModel']);
  await store.save();
  expect(defaultModel.get()).toEqual(expected);
  expect(messages()).toEqual([]);
});

test('a default model that could not follow a rename is reported', async () => {
  const { store, settings } = await openStore({ chains: [AUTO] });
  const base = { provider: 'FallbacksChain', model: 'Auto' };
  settings.register('agent-default-model', Schema.object({ model: Schema.const('Auto') }), { base });
  await store.refresh();
  store.edit((draft) => withChainId(draft, chainsIn(draft)[0], 'Main'));
  await store.save();
  expect(store.getSnapshot().defaultModelError.value).toBe('FallbacksChain/Main');
});
