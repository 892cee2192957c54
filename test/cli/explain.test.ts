import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandUnderTest, FULL } from './in-process.ts';

const inFolder = commandUnderTest();

const CONFIG = {
  tz: 'Europe/Berlin',
  chains: [
    { id: 'Cheap', entries: ['x/*', 'c/small'] },
    {
      id: 'Auto',
      entries: ['a/big', 'b/*'],
      timeSlots: [
        { kind: 'custom', name: 'night', start: '22:00', end: '02:10', days: [1, 5], chain: ['local/owl'] },
        { kind: 'preset', preset: 'glm-peak', chain: ['b/peak'] },
      ],
    },
  ],
  roles: { list: [{ id: 'helper', chain: 'Cheap' }] },
};
const MONDAY_EVENING = ['--at', '2030-01-07T19:00'];
const namesIn = ({ routes }) => routes.map(({ route }) => route);

test('prints the routes, the reason and the week', async () => {
  const { code, stdout } = await (await inFolder(CONFIG)).cli('explain', ...MONDAY_EVENING);
  expect(code).toBe(0);
  expect(stdout).toMatchInlineSnapshot(`
    "A request on chain Auto, Mon 2030-01-07 19:00 Europe/Berlin
      1. a/big
      2. b/big  from a wildcard

    Chain Auto uses its own entries: no time slot holds.

    The week of chain Auto, in Europe/Berlin
         00:00 03:00 06:00 09:00 12:00 15:00 18:00 21:00
    Mon  AAAAA.........BBBBBBBB......................AAAA  < 19:00
    Tue  ..............BBBBBBBB..........................
    Wed  ..............BBBBBBBB..........................
    Thu  ..............BBBBBBBB..........................
    Fri  AAAAA.........BBBBBBBB......................AAAA
    Sat  ................................................
    Sun  ................................................

    A  night (22:00-02:10 Mon Fri, Europe/Berlin): local/owl
    B  glm-peak (preset glm-peak, in UTC+8): b/peak
    .  its own entries: a/big, b/big
    "
  `);
});

test.each([
  ['2030-01-07 21:59', null],
  ['2030-01-07T22:00', 'night'],
  ['2030-01-07T21:00:00Z', 'night'],
  ['2030-01-07T14:00+08:00', 'glm-peak'],
])('--at %s finds the slot %s', async (at, slot) => {
  expect(await (await inFolder(CONFIG)).json('explain', '--at', at)).toMatchObject({ code: 0, slot });
});

test("a time of day is today's, on the file's clocks", async () => {
  const { stdout } = await (await inFolder(CONFIG)).cli('explain', '--at', '9:05');
  expect(stdout).toContain(' 09:05 Europe/Berlin');
});

test.each([
  ['01/02/2030', 'is not a time'],
  ['2030-02-30T10:00', 'is not a time'],
  ['2030-03-31T02:30', 'never happens in Europe/Berlin'],
  ['2030-10-27T02:30', 'happens twice in Europe/Berlin'],
])('--at %s is refused: it %s', async (at, reason) => {
  const { code, error } = await (await inFolder(CONFIG)).json('explain', '--at', at);
  expect([code, error.message]).toEqual([2, expect.stringContaining(reason)]);
});

test('the week is exact to the minute, and whole when the clocks change', async () => {
  const { week } = await (await inFolder(CONFIG)).json('explain', '--at', '2030-03-31T12:00');
  expect(week[0]).toEqual({ day: 'Mon', start: '00:00', end: '02:10', slot: 'night' });
  expect(week.at(-1)).toEqual({ day: 'Sun', start: '00:00', end: '24:00', slot: null });
});

test('says which entries are skipped, and never picks another chain', async () => {
  const { json } = await inFolder(CONFIG);
  expect(await json('explain', '--chain', 'Cheap')).toMatchObject({
    routes: [{ route: 'c/small' }],
    skipped: [{ route: 'x/*', skipped: 'no exact entry before the wildcard' }],
  });
  expect(await json('explain', '--chain', 'auto')).toMatchObject({
    code: 1,
    error: { code: 'UNKNOWN_CHAIN' },
  });
});

test.each([
  [['--child'], undefined, 'parent-chain', ['a/big', 'b/big']],
  [['--role', '@Helper'], undefined, 'role-chain', ['c/small']],
  [['--role', 'helper', '--pin', 'tiny'], undefined, 'pin-only', ['a/tiny']],
  [['--pin', 'z/'], { fallback_providers: [] }, 'declared-none', ['z/big']],
  [
    ['--pin', 'z/meta/llama'],
    { fallback_providers: ['d/safe'] },
    'declared-fallbacks',
    ['z/meta/llama', 'd/safe'],
  ],
  [['--child'], { model: 'mini' }, 'pin-only', ['a/mini']],
])('a child with %j and delegation %j gets %s', async (args, delegation, reason, routes) => {
  const result = await (await inFolder({ ...CONFIG, delegation })).json(
    'explain',
    ...MONDAY_EVENING,
    ...args,
  );
  expect([result.child.reason, namesIn(result)]).toEqual([reason, routes]);
});

test('an undeclared role is no role, with a warning that lists the declared ones', async () => {
  const { stdout, stderr } = await (await inFolder(CONFIG)).cli('explain', '--role', 'helpr');
  expect(stdout).toContain("keeps its parent's chain");
  expect(stderr).toMatch(/"helpr".*Declared: helper, reviewer/);
});

test("shows pools, weights, ids and a chain's policy", async () => {
  const azure = (id, weight) => ({ provider: 'azure', model: 'gpt', id, weight });
  const chain = {
    id: 'Auto',
    entries: [{ pool: [azure('east', 3), azure('west')] }, 'b/m'],
    deadlineMs: '20s',
  };
  const { stdout } = await (await inFolder({ chains: [chain] })).cli('explain', ...MONDAY_EVENING);
  expect(stdout.split('\n').slice(1, -1)).toEqual([
    '  1. a pool, which shares the load:',
    '       azure/gpt#east  weight 3 (75%)',
    '       azure/gpt#west  weight 1 (25%)',
    '  2. b/m',
    '',
    'Chain Auto uses its own entries: it has no time slots.',
    "The chain's own policy: deadlineMs: 20000.",
  ]);
});

test.runIf(FULL && existsSync('/dev/full'))('output that cannot be written is a failure', async () => {
  const { cwd, project } = await inFolder(CONFIG);
  const full = openSync('/dev/full', 'w');
  const bin = join(project, 'node_modules/.bin/fallchain');
  const { status, stderr } = spawnSync(bin, ['explain'], { cwd, stdio: ['ignore', full, 'pipe'] });
  closeSync(full);
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining('Cannot write the output: ENOSPC')]);
});

test("a child that is pinned to a chain gets that chain's slot", async () => {
  const { json } = await inFolder({ ...CONFIG, delegation: { provider: 'FallbacksChain', model: 'Auto' } });
  const result = await json('explain', '--chain', 'Cheap', '--child', '--at', '2030-01-07T23:00');
  expect(namesIn(result)).toEqual(['local/owl']);
  expect(JSON.stringify(result)).toContain('night');
});
