import { readFileSync, writeFileSync } from 'node:fs';
import Schema from '@deepseek-ai/schemastery';
import { rateLimit } from 'fallchain/testing';
import { describe, expect, it, vi } from 'vitest';
import { stringify } from 'yaml';
import { turn } from './host.ts';
import { boot, chainOf, dispatch, fallbacksCommand, rowsOf } from './support.ts';

const AB = chainOf('mock/A', 'mock/B');
const MISSPELT = { ...AB, cooldownMs: 'soon' };
const REAL_MODEL = { provider: 'mock', model: 'A' };
const providersOf = ({ ctx }) => ctx.llm.listProviders().map(({ id }) => id);
const problemOf = ({ ctx }) => ctx['llm-fallbacks'].status().problem;

/** Saves the file until dsh has read it, since its watcher may still be starting. */
const edit = (host, fallbacks, hasApplied: () => unknown) =>
  vi.waitUntil(async () => (await hasApplied()) || host.writeSettings(fallbacks), {
    interval: 100,
    timeout: 10_000,
  });

describe('picker rows', () => {
  it('follow the settings live, and open pickers are told', async () => {
    const host = await boot(undefined);
    const told = vi.fn();
    host.ctx.on('llm/adapters-updated', told);
    const rows = async () =>
      (await host.ctx.llm.listModels('FallbacksChain')).map(({ id, name }) => [id, name]);
    expect(providersOf(host)).not.toContain('FallbacksChain');

    const chains = [
      { id: 'Auto', label: 'Everyday', entries: ['mock/A'] },
      { id: 'Deep', entries: ['mock/B'] },
    ];
    await host.ctx.settings.update('fallbacks', { chains });
    expect(await rows()).toEqual([
      ['Auto', 'Auto: Everyday'],
      ['Deep', 'Deep'],
    ]);
    await host.ctx.settings.update('fallbacks', { chains: chains.slice(1) });
    expect(await rows()).toEqual([['Deep', 'Deep']]);
    await host.ctx.settings.replace('fallbacks', {});
    expect(providersOf(host)).not.toContain('FallbacksChain');
    expect(told).toHaveBeenCalledTimes(3);
  });

  it('go with the plugin', async () => {
    const host = await boot(AB);
    await host.fiber.dispose();
    expect(providersOf(host)).toEqual(['deepseek-official', 'mock']);
  });

  it('never stand in for a chain that was removed', async () => {
    const host = await boot(AB);
    const agent = await host.agent();
    await host.ctx.settings.update('fallbacks', { chains: [{ id: 'Other', entries: ['mock/C'] }] });
    expect([(await turn(agent)).error.code, host.tried()]).toEqual(['UNKNOWN_CHAIN', '']);
  });
});

describe('good settings', () => {
  it("override the plugin's row key by key", async () => {
    const host = await boot({ chains: [{ id: 'Auto', entries: ['mock/C'] }] }, {}, { row: AB });
    expect((await turn(await host.agent())).text).toBe('Answer from C.');
  });

  it('may complete a row that is invalid alone', async () => {
    const host = await boot(AB, {}, { row: { roles: { list: [{ id: 'helper', chain: 'Auto' }] } } });
    expect([host.stderr, problemOf(host)]).toEqual([[], undefined]);
  });

  it('apply to a running session when the file changes, which keeps its health', async () => {
    const host = await boot({ ...AB, recovery: 'timer' }, { A: rateLimit() }, { watch: true });
    const agent = await host.agent();
    await turn(agent);
    await edit(
      host,
      { ...chainOf('mock/A', 'mock/C'), recovery: 'timer' },
      () => host.ctx.settings.get('fallbacks').chains[0].entries[1] === 'mock/C',
    );
    await turn(agent);
    expect(host.tried()).toBe('A B C');
  });

  it('may be those of dsh-llm-fallbacks before 0.8, which get one warning', async () => {
    const legacy = { rootChain: ['mock/A', 'deepseek-official/B'], roleAutoMatch: true };
    const host = await boot(legacy, { A: rateLimit() });
    expect(host.stderr).toEqual([expect.stringContaining('roleAutoMatch')]);
    expect((await turn(await host.agent())).text).toBe('Answer from B.');
  });

  it('may be an empty section', async () => {
    const host = await boot(null);
    expect([host.stderr, problemOf(host), providersOf(host)]).toEqual([
      [],
      undefined,
      ['deepseek-official', 'mock'],
    ]);
  });

  it('may be emptied, and filled again as they were', async () => {
    const host = await boot(AB, {}, { watch: true });
    const agent = await host.agent(REAL_MODEL);
    const isOffered = () => providersOf(host).includes('FallbacksChain');
    await edit(host, null, async () => (await turn(agent)) && !isOffered());
    await edit(host, AB, isOffered);
    expect([(await turn(await host.agent())).text, host.stderr]).toEqual(['Answer from A.', []]);
  });
});

describe('bad settings', () => {
  it('at boot show on stderr, in each chat once, in /fallbacks and in a call to a chain', async () => {
    const host = await boot(MISSPELT);
    const cause = expect.stringMatching(/cooldownMs: must be/);
    expect(host.stderr).toEqual([cause]);
    const agent = await host.agent(REAL_MODEL);
    await turn(agent);
    expect([(await turn(agent)).text, rowsOf(agent)]).toEqual(['Answer from A.', [cause]]);
    expect((await fallbacksCommand(host.ctx, agent)).text).toEqual(cause);
    expect((await turn(await host.agent())).error).toMatchObject({ code: 'INVALID_CONFIG', message: cause });
  });

  it("at boot are not replaced by the plugin's row, which lacks their pin", async () => {
    const host = await boot({ delegation: { model: 'C' }, cooldownMs: 'soon' }, {}, { row: AB });
    await expect(dispatch(host, await host.agent(REAL_MODEL))).rejects.toThrow('cooldownMs');
    expect([host.tried(), host.stderr]).toEqual(['', [expect.stringContaining('nothing falls back')]]);
  });

  it("that are no mapping do not lift the row's pin", async () => {
    const host = await boot(['mock/A'], {}, { row: { delegation: { model: 'C' } } });
    await expect(dispatch(host, await host.agent(REAL_MODEL))).rejects.toThrow('must be a mapping');
  });

  it("in the plugin's row are reported once", async () => {
    const host = await boot(undefined, {}, { row: { cooldownMs: 'soon' } });
    await turn(await host.agent(REAL_MODEL));
    expect(host.stderr).toEqual([expect.stringContaining('cooldownMs')]);
  });

  it('at boot can be mended without a restart', async () => {
    const host = await boot(MISSPELT);
    await host.ctx.settings.replace('fallbacks', AB);
    expect([(await turn(await host.agent())).text, problemOf(host)]).toEqual(['Answer from A.', undefined]);
  });

  it('that are no mapping are reported, and read again once mended', async () => {
    const host = await boot(['mock/A'], {}, { watch: true });
    expect(host.stderr).toEqual([expect.stringContaining('must be a mapping of keys')]);
    await edit(host, AB, async () => (await turn(await host.agent())).text === 'Answer from A.');
    expect(problemOf(host)).toBeUndefined();
  });

  it('in a live edit leave the last good ones in force, and say so until it is undone', async () => {
    const host = await boot(AB, {}, { watch: true });
    await edit(host, MISSPELT, () => problemOf(host));
    const agent = await host.agent();
    expect((await turn(agent)).text).toBe('Answer from A.');
    expect(rowsOf(agent)).toEqual([expect.stringContaining('the last good ones stay in force')]);
    await edit(host, AB, () => !problemOf(host));
  });

  it.each([
    ['a bad value', { cooldownMs: -1 }, 'cooldownMs'],
    ["an entry's own endpoint", chainOf({ ...REAL_MODEL, baseUrl: 'http://localhost:1/v1' }), 'cannot apply'],
    ["a pin's own endpoint", { delegation: { base_url: 'http://localhost:1/v1' } }, 'cannot apply'],
  ])('are refused to whoever saves %s', async (_title, patch, cause) => {
    const host = await boot(AB);
    const before = readFileSync(host.settingsPath, 'utf8');
    await expect(host.ctx.settings.update('fallbacks', patch)).rejects.toThrow(cause);
    expect([readFileSync(host.settingsPath, 'utf8'), problemOf(host)]).toEqual([before, undefined]);
  });
});

describe('a slip in the file', () => {
  const delegation = { provider: 'mock', model: 'C' };
  const save = (host, text: string, hasApplied: () => unknown = () => problemOf(host)) =>
    vi.waitUntil(() => hasApplied() || writeFileSync(host.settingsPath, text), {
      interval: 100,
      timeout: 10_000,
    });

  it.each([
    ['delegation', { fallbacks: AB, delegation }],
    ['Delegation', { fallbacks: AB, Delegation: delegation }],
    ['fallback', { fallback: { ...AB, delegation } }],
    ['model', { fallbacks: AB, model: { provider: 'mock', default: 'A' }, delegation }],
  ])("names %s at the top, and no child runs on its parent's model", async (key, document) => {
    const host = await boot(AB);
    await host.edit(stringify(document));
    await turn(await host.agent());
    expect(host.stderr).toEqual([expect.stringContaining(`${key}: belongs under "fallbacks:"`)]);
    await expect(dispatch(host, await host.agent())).rejects.toThrow('belongs under');
    expect((await turn(await host.agent())).text).toBe('Answer from A.');
  });

  it('that takes the indent from a pin in force leaves children on it', async () => {
    const host = await boot({ ...AB, delegation });
    await host.edit(stringify({ fallbacks: AB, delegation }));
    await dispatch(host, await host.agent());
    expect(host.tried()).toBe('C');
  });

  it.each([
    ['llm-deepseek.delegation: belongs under', { fallbacks: AB, 'llm-deepseek': { delegation } }],
    ['llm-pi-ai.fallbacks: belongs at the top', { 'llm-pi-ai': { fallbacks: { ...AB, delegation } } }],
    ['invalid syntax', `${stringify({ fallbacks: AB })}\tdelegation: { model: C }`],
    ['must be a mapping of sections', [{ fallbacks: { ...AB, delegation } }]],
  ])('is named in the chat, and starts no child: %s', async (cause, document) => {
    const host = await boot(AB);
    await host.edit(typeof document === 'string' ? document : stringify(document));
    const agent = await host.agent();
    expect((await turn(agent)).text).toBe('Answer from A.');
    expect(rowsOf(agent)).toEqual([expect.stringContaining(cause)]);
    await expect(dispatch(host, agent)).rejects.toThrow(cause);
  });

  it("is not seen in another plugin's own delegation key", async () => {
    const host = await boot(AB);
    host.ctx.settings.register('teams', Schema.object({ delegation: Schema.any() }));
    await host.edit(stringify({ fallbacks: AB, teams: { delegation }, unloaded: { delegation } }));
    await turn(await host.agent());
    expect(host.stderr).toEqual([]);
  });

  it.runIf(process.env.FALLCHAIN_FULL).each([
    ['chains: belongs under', `fallbacks:\n${stringify({ chains: AB.chains })}`],
    ['settings.yaml:2: invalid syntax', 'fallbacks:\n\tchains: sk-planted'],
  ])('of which dsh tells no plugin is named with no message sent: %s', async (cause, text) => {
    const host = await boot(AB, {}, { watch: true });
    await save(
      host,
      `# dsh is watching\n${stringify({ fallbacks: { ...AB, retries: 1 } })}`,
      () => host.ctx.settings.get('fallbacks').retries,
    );
    writeFileSync(host.settingsPath, text);
    await vi.waitUntil(() => problemOf(host), { timeout: 10_000 });
    expect(host.stderr).toEqual([expect.stringContaining(cause)]);
    expect(host.stderr[0]).not.toContain('sk-planted');
    const agent = await host.agent();
    expect((await turn(agent)).text).toBe('Answer from A.');
    await edit(host, AB, async () => (await turn(agent)) && !problemOf(host));
  });

  it.each([
    ['must end in', ['mock/B']],
    ['has no entries', []],
  ])('keeps the last good settings when a chain %s', async (cause, entries) => {
    const chains = (...list) => ({ chains: [{ id: 'Auto', entries: list }] });
    const host = await boot(chains('mock/A', 'deepseek-official/deepseek-v4-flash'));
    await host.edit(stringify({ fallbacks: chains(...entries) }));
    const agent = await host.agent();
    expect([(await turn(agent)).text, rowsOf(agent)]).toEqual([
      'Answer from A.',
      [expect.stringContaining(cause)],
    ]);
  });

  it('such as an anchor that holds itself is refused, and so are dispatches', async () => {
    const section = { ...AB, delegation };
    const host = await boot(Object.assign(section, { self: section }));
    expect(host.stderr).toEqual([expect.stringContaining('cannot be read')]);
    await expect(dispatch(host, await host.agent(REAL_MODEL))).rejects.toThrow('cannot be read');
  });

  it('such as an unknown key gets a warning, and the key outlasts a save', async () => {
    const host = await boot({ ...AB, colour: 'red' });
    await host.ctx.settings.update('fallbacks', { retries: 1 });
    expect(host.stderr).toEqual([expect.stringContaining('colour: unknown key')]);
    expect(readFileSync(host.settingsPath, 'utf8')).toContain('colour: red');
    expect((await turn(await host.agent())).text).toBe('Answer from A.');
  });

  it("such as a role whose chain is gone fails only that role's dispatches", async () => {
    const host = await boot({ roles: { list: [{ id: 'private', chain: 'Local' }] } });
    const parent = await host.agent(REAL_MODEL);
    await expect(dispatch(host, parent, 'Execute as: private')).rejects.toThrow('"Local"');
    await dispatch(host, parent, 'Execute as: revewer');
    expect([host.tried(), host.stderr.at(-1)]).toEqual([
      'A',
      expect.stringContaining('no role is declared as "revewer"'),
    ]);
  });

  it.each([
    [{ delegation: { provider: 'mokc' } }, 'no provider mokc; did you mean "mock"'],
    [{ ...AB, delegation: { provider: 'FallbacksChain', model: 'Atuo' } }, 'did you mean "Auto"'],
    [{ delegation: { model: 'Z' } }, 'no provider lists Z'],
    [chainOf('mock/A', 'deepseek-official/deepseek-v4-flahs'), 'did you mean "deepseek-v4-flash"'],
  ])('such as the unknown route in %j gets one warning', async (section, warning) => {
    const host = await boot(section);
    const agent = await host.agent(REAL_MODEL);
    await turn(agent);
    await turn(agent);
    expect([...host.stderr, ...rowsOf(agent)]).toEqual(Array(2).fill(expect.stringContaining(warning)));
  });

  it("such as an unknown backup of children shows in the parent's chat, once", async () => {
    const host = await boot({ ...AB, delegation: { ...delegation, fallback_providers: ['mokc/D'] } });
    const agent = await host.agent();
    await dispatch(host, (await dispatch(host, agent)).child);
    expect(rowsOf(agent)).toEqual([expect.stringContaining('mokc/D (dsh has no such provider)')]);
  });
});

it('a model keeps its digits at boot, after an edit and through an alias', async () => {
  const settings = (model) => `x-model: &model 3.50
fallbacks:
  chains: [{ id: Auto, entries: [{ provider: deepseek-official, model: ${model} }] }]
`;
  const host = await boot(undefined, {}, { settingsText: settings('4.10') });
  await turn(await host.agent());
  for (const model of ['007', '*model', '4.1']) {
    await host.edit(settings(model));
    await turn(await host.agent());
  }
  expect(host.tried()).toBe('4.10 007 3.50 4.1');
});

it('a pin on a chain keeps children and their children on it, whatever their role', async () => {
  const fallbacks = {
    ...AB,
    chains: [...AB.chains, { id: 'Cheap', entries: ['mock/C', 'mock/D'] }],
    roles: [{ id: 'lead', chain: 'Auto' }],
    delegation: { provider: 'FallbacksChain', model: 'Cheap' },
  };
  const host = await boot(fallbacks, { C: ['fine', rateLimit()] });
  const { child } = await dispatch(host, await host.agent(REAL_MODEL), 'Execute as: lead');
  await dispatch(host, child, 'Execute as: lead');
  expect(host.tried()).toBe('C C D');
});

it('a bare fallbacks line can be saved to', async () => {
  const host = await boot(null);
  await host.ctx.settings.update('fallbacks', AB);
  expect((await turn(await host.agent())).text).toBe('Answer from A.');
  expect(readFileSync(host.settingsPath, 'utf8')).toContain('mock/B');
});

it('an unpinned child with fallbacks of its own starts on the whole pool', async () => {
  const section = {
    ...chainOf({ pool: ['mock/A', 'mock/B'] }, 'mock/C'),
    delegation: { fallback_providers: ['mock/D'] },
  };
  const host = await boot(section, { A: rateLimit(), B: rateLimit() });
  await dispatch(host, await host.agent());
  expect(host.tried()).toMatch(/^(A B|B A) D$/);
});

it("an entry's @effort reaches the provider", async () => {
  const host = await boot({ chains: [{ id: 'Auto', entries: ['deepseek-official/deepseek-v4-flash@max'] }] });
  await turn(await host.agent());
  expect(host.mock.requests()[0].body).toMatchObject({ model: 'deepseek-v4-flash', reasoning_effort: 'max' });
});

describe('a key in the settings', () => {
  const withKey = chainOf('mock/B', { ...REAL_MODEL, api_key: 'sk-planted' });

  it('reaches neither the browser nor a message', async () => {
    const host = await boot(withKey);
    const shown = host.ctx.settings.describe({ redactSecrets: true }).find(({ ns }) => ns === 'fallbacks');
    expect(shown.user.chains[0].entries).toEqual(['mock/B', REAL_MODEL]);
    expect(JSON.stringify([shown, host.stderr])).not.toContain('sk-planted');
  });

  it('is not lost to a save that could not see it, and can be removed in the file', async () => {
    const host = await boot(withKey, {}, { watch: true });
    await expect(host.ctx.settings.update('fallbacks', AB)).rejects.toThrow('api_key');
    expect(readFileSync(host.settingsPath, 'utf8')).toContain('sk-planted');
    await edit(host, AB, () => !problemOf(host));
  });
});
