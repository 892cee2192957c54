import type { ReactNode } from 'react';
import { POLICY_KEYS } from '../../../../src/config/policy.ts';
import { TRIGGER_CODES } from '../../../../src/config/schema/policy.ts';
import { useEditor } from '../controls/context.ts';
import { type Choice, SelectField, TextField } from '../controls/fields.tsx';
import { Findings } from '../controls/findings.tsx';
import { Check, Disclosure, Group } from '../controls/groups.tsx';
import { Reset } from '../controls/reset.tsx';
import { defaultOf, shortTime, triggersIn, withTrigger } from '../draft/policy.ts';
import type { Path } from '../draft/tree.ts';
import type { TextKey } from '../text/en.ts';

const TIMES = ['hedgeAfterMs', 'deadlineMs', 'firstOutputTimeoutMs', 'idleTimeoutMs', 'cooldownMs'] as const;
const COUNTS = ['maxSwitchesPerStep', 'retries'] as const;

const WORDS = [
  ['recovery', ['adaptive', 'timer', 'half-open']],
  ['revertPolicy', ['cooldown-expiry', 'never']],
  ['commit', ['first-output', 'complete']],
  ['requireOfficialTail', [true, false]],
  ['presets', ['bundled', 'none']],
] as const;

function Triggers({ at }: { at: Path }): ReactNode {
  const { draft, stored, edit, t } = useEditor();
  const chosen = triggersIn(draft, at);
  const offered = new Set([...TRIGGER_CODES, ...triggersIn(stored, at), ...chosen]);
  return (
    <Group label={t('triggerCodes')} hint={t('triggersHint')}>
      <div className="fc-checks">
        {[...offered].map((code) => (
          <Check
            key={code}
            label={code === 'ALL' ? t('allFailures') : code}
            checked={chosen.includes(code)}
            onChange={(on) => edit((section) => withTrigger(section, at, code, on))}
          />
        ))}
      </div>
      <Reset at={[...at, 'triggerCodes']} name={t('triggerCodes')} />
      <Findings at={[...at, 'triggerCodes']} />
    </Group>
  );
}

/** The policy keys of the whole section or, at a chain's path, of that chain. */
export function Policy({ at }: { at: Path }): ReactNode {
  const { draft, t } = useEditor();
  const isWhole = at.length === 0;
  const wordFor = (key: string, value: unknown): string => t(`${key}.${value}` as TextKey);
  const defaultText = (key: (typeof TIMES)[number] | (typeof COUNTS)[number]): string => {
    const value = defaultOf(draft, at, key);
    if (value === Infinity) return t('noLimit');
    return typeof value === 'number' && key.endsWith('Ms')
      ? shortTime(value)
      : String(value === false ? 'off' : value);
  };
  return (
    <Disclosure
      title={t(isWhole ? 'policy' : 'chainPolicy')}
      within={[...POLICY_KEYS, 'tz'].map((key) => [...at, key])}
    >
      <p className="fc-hint">{t(isWhole ? 'policyHint' : 'chainPolicyHint')}</p>
      <Triggers at={at} />
      <div className="fc-grid">
        {[...TIMES, ...COUNTS].map((key) => (
          <TextField
            key={key}
            at={[...at, key]}
            kind="number"
            label={t(key)}
            placeholder={t('default', { value: defaultText(key) })}
            suggestions={key === 'hedgeAfterMs' ? ['auto', 'off', '20s'] : undefined}
            hasDefault
          />
        ))}
        {WORDS.filter(([key]) => isWhole || key !== 'presets').map(([key, values]) => (
          <SelectField
            key={key}
            at={[...at, key]}
            label={t(key)}
            choices={[
              ['', t('default', { value: wordFor(key, defaultOf(draft, at, key)) })],
              ...values.map((value): Choice => [value, wordFor(key, value)]),
            ]}
            hasDefault
          />
        ))}
        {isWhole && (
          <TextField
            at={['tz']}
            label={t('tz')}
            placeholder={t('default', { value: 'Asia/Shanghai' })}
            hasDefault
          />
        )}
      </div>
    </Disclosure>
  );
}
