// dsh-tui needs a terminal, so its services are stand-ins here.
import { rateLimit } from 'fallchain/testing';
import * as React from 'react';
import { expect, it, vi } from 'vitest';
import { turn } from './host.ts';
import { boot, chainOf, fallbacksCommand } from './support.ts';

const AB = chainOf('mock/A', 'mock/B');

async function contributionTo(host, service: string) {
  const { promise, resolve } = Promise.withResolvers();
  host.ctx.provide(service, { register: resolve });
  return promise;
}

it('each text row of /settings saves what it shows', async () => {
  const host = await boot({ ...AB, tz: 'UTC', delegation: { model: 'C' } });
  const { ns, fields } = await contributionTo(host, 'tuiSettingsSections');
  const before = host.ctx['llm-fallbacks'].status();
  const saved = [];
  for (const { path, format, parse } of fields.filter(({ kind }) => kind === 'text')) {
    const edit = parse(format(host.ctx.settings.get(ns)[path[0]]));
    await host.ctx.settings.mutate(ns, [
      edit.kind === 'set' ? { op: 'set', path, value: edit.value } : { op: 'unset', path },
    ]);
    saved.push(path[0]);
  }
  expect(saved).toEqual(expect.arrayContaining(['chains', 'roles', 'delegation', 'triggerCodes']));
  expect(host.ctx['llm-fallbacks'].status()).toEqual(before);
});

it('/settings shows the defaults in force, offers only valid choices and takes flow YAML', async () => {
  const host = await boot(AB);
  const { fields } = await contributionTo(host, 'tuiSettingsSections');
  const field = (key: string) => fields.find(({ path }) => path[0] === key);
  expect(['recovery', 'cooldownMs', 'idleTimeoutMs'].map((key) => field(key).format(undefined))).toEqual([
    'adaptive',
    '300000',
    'off',
  ]);
  for (const { path, options = [] } of fields)
    for (const { value } of options) await host.ctx.settings.update('fallbacks', { [path[0]]: value });
  expect(field('chains').parse('[{ id: Auto, entries: [mock/C] }]').value).toEqual(chainOf('mock/C').chains);
  expect(field('chains').parse('[{ id: ')).toBeUndefined();
});

it('/fallbacks completes to config, and no further', async () => {
  const { root, children } = await contributionTo(await boot(AB), 'tuiCommandTrees');
  expect([root, children([root]), children([root, 'config'])]).toMatchObject([
    'fallbacks',
    [{ name: 'config' }],
    [],
  ]);
});

it('/fallbacks opens a screen that holds the whole report, scrolls and closes', async () => {
  const host = await boot(AB);
  const { promise: scene, resolve: register } = Promise.withResolvers();
  const [open, close, scrollBy, useInput] = [vi.fn(() => true), vi.fn(), vi.fn(), vi.fn()];
  host.ctx.provide('tuiScenes', { register, open });
  const { id, component } = await scene;
  expect(await fallbacksCommand(host.ctx, await host.agent())).toEqual({ kind: 'success' });
  expect(open).toHaveBeenCalledWith(id);

  const ui = {
    Box: 'box',
    Text: 'text',
    ScrollBox: 'scroll',
    useInput,
    useTerminalSize: () => ({ rows: 10 }),
  };
  const screen = component({ React: { ...React, useRef: () => ({ current: { scrollBy } }) }, ui, close });
  expect(screen.props.children[0].props.children.props.children).toMatch(/^Chain: Auto\n.*switches: none$/s);
  for (const key of ['pageDown', 'upArrow', 'escape']) useInput.mock.calls[0][0]('', { [key]: true });
  expect([scrollBy.mock.calls, close.mock.calls]).toEqual([[[8], [-1]], [[]]]);
});

it('a switch is a toast, and stays off stderr', async () => {
  const host = await boot(AB, { A: rateLimit() });
  const show = vi.fn(() => true);
  host.ctx.provide('tuiToast', { show });
  await turn(await host.agent());
  expect(show.mock.calls).toMatchObject([
    [expect.stringContaining('mock/A -> mock/B'), { color: 'warning' }],
  ]);
  expect(host.stderr).toEqual([]);
});
