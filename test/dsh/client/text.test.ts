import { expect, test } from 'vitest';
import { checkDraft } from '../../../adapters/dsh/client/draft/check.ts';
import { bundledRolesIn } from '../../../adapters/dsh/client/draft/roles.ts';
import { en } from '../../../adapters/dsh/client/text/en.ts';
import { explain } from '../../../adapters/dsh/client/text/explain.ts';
import { zh } from '../../../adapters/dsh/client/text/zh.ts';

const auto = { id: 'Auto', entries: ['deepseek-official/any'] };
const withEntries = (...entries) => ({ chains: [{ id: 'Auto', entries }], requireOfficialTail: false });
const withWindow = (start, end) => ({ chains: [{ ...auto, timeSlots: [{ start, end, chain: ['a/b'] }] }] });

/** A draft for each translated message, so that rewording one in the schema fails here. */
const DRAFTS = {
  'problem.missing': { chains: [{ entries: auto.entries }] },
  'problem.duplicate': { chains: [auto, auto] },
  'problem.unknownChain': { chains: [auto], roles: [{ id: 'a', chain: 'Aut' }] },
  'problem.unknownKey': { zzzzzzzz: 1 },
  'problem.misspeltKey': { cooldownMS: 1 },
  'problem.tail': { chains: [{ id: 'Auto', entries: ['a/b'] }] },
  'problem.empty': withEntries(),
  'problem.wildcardFirst': withEntries('a/*', 'a/b'),
  'problem.entry': withEntries('gpt', 'a/b'),
  'problem.exactModel': { delegation: { model: '*' } },
  'problem.time': withWindow('25:00', '02:00'),
  'problem.emptyWindow': withWindow('02:00', '02:00'),
  'problem.zone': { tz: 'Nowhere at all' },
  'problem.misspeltZone': { tz: 'Asia/Shangai' },
  'problem.roleId': { roles: [{ id: 'My Role' }] },
  'problem.reserved': { roles: [{ id: 'inherit' }] },
  'problem.wholeNumber': { retries: '1.5' },
  'problem.hedge': { hedgeAfterMs: 'soon' },
  'problem.positive': withEntries({ pool: [{ provider: 'a', model: 'b', weight: 0 }] }),
  'problem.emptyPool': withEntries({ pool: [] }),
  'problem.repeat': withEntries('a/b', 'a/b'),
  'problem.milliseconds': { cooldownMs: 'soon' },
  'problem.timeLimit': { idleTimeoutMs: 'soon' },
  'problem.noTriggers': { triggerCodes: [] },
  'problem.ownEndpoint': withEntries({ provider: 'a', model: 'b', keyEnv: 'KEY' }),
};

// The store's tests bring about the hidden key, which no draft holds.
test.each(Object.keys(en).filter((key) => key.startsWith('problem.') && key !== 'problem.hiddenKey'))(
  'the schema brings about %s',
  (key) => {
    expect(checkDraft(DRAFTS[key]).map((finding) => explain(finding, (found) => found))).toEqual([key]);
  },
);

test('Chinese has every text, with the same blanks', () => {
  const blanksOf = (texts) =>
    Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]));
  expect(blanksOf(zh)).toStrictEqual(blanksOf(en));
});

test('each bundled role has a caption', () => {
  const captions = Object.keys(en).filter((key) => key.startsWith('bundled.'));
  expect(bundledRolesIn({}).map(({ id }) => `bundled.${id}`)).toEqual(captions);
});
