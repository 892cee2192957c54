import { type ReactNode, useState } from 'react';
import { flag } from '../../../../src/config/schema/values.ts';
import { Button } from '../controls/buttons.tsx';
import { useEditor } from '../controls/context.ts';
import { TextField } from '../controls/fields.tsx';
import { Findings } from '../controls/findings.tsx';
import { Check, Group } from '../controls/groups.tsx';
import { ItemList } from '../controls/item-list.tsx';
import { daysOf, presetOf, type SlotKind, slotKindsFor, withDay, withNewSlot } from '../draft/slots.ts';
import { type Path, textAt, valueAt, withValue } from '../draft/tree.ts';
import { slotTitle } from '../text/place.ts';
import { EntryList } from './entry-list.tsx';

const WEEK = [1, 2, 3, 4, 5, 6, 0] as const;

function CustomWindow({ at }: { at: Path }): ReactNode {
  const { draft, edit, t } = useEditor();
  const days = daysOf(draft, at);
  const tz = textAt(draft, [...at, 'tz']) || textAt(draft, ['tz']) || 'Asia/Shanghai';
  return (
    <>
      <div className="fc-columns">
        <TextField at={[...at, 'start']} label={t('start')} placeholder="HH:mm" />
        <TextField at={[...at, 'end']} label={t('end')} placeholder="HH:mm" />
        <TextField at={[...at, 'name']} label={t('slotName')} />
      </div>
      <Group label={t('days')} hint={t('daysHint', { tz })}>
        <div className="fc-checks">
          {WEEK.map((day) => (
            <Check
              key={day}
              label={t(`day${day}`)}
              checked={days.includes(day)}
              onChange={(on) => edit((section) => withDay(section, at, day, on))}
            />
          ))}
        </div>
        <Findings at={[...at, 'days']} />
      </Group>
    </>
  );
}

function Slot({ at }: { at: Path }): ReactNode {
  const { draft, edit, t } = useEditor();
  const exclusive = [...at, 'exclusive'];
  const preset = presetOf(valueAt(draft, at));
  return (
    <div className="fc-stack">
      {preset ? <p className="fc-hint">{t(`${preset}.window`)}</p> : <CustomWindow at={at} />}
      <Findings at={at} exact />
      <Group label={t('slotModels')}>
        <EntryList at={[...at, 'chain']} />
        <Check
          label={t('exclusive')}
          checked={flag.safeParse(valueAt(draft, exclusive)).data === true}
          onChange={(on) => edit((section) => withValue(section, exclusive, on || undefined))}
        />
      </Group>
    </div>
  );
}

export function TimeSlots({ at }: { at: Path }): ReactNode {
  const { catalog = [], edit, t } = useEditor();
  const [kind, setKind] = useState<SlotKind>('liang-peak');
  return (
    <Group label={t('slots')} hint={t('slotsHint')}>
      <ItemList at={at} ordered nameOf={(slot) => slotTitle(slot, t)} body={(path) => <Slot at={path} />}>
        <select
          className="fc-input"
          aria-label={t('slotToAdd')}
          value={kind}
          onChange={({ target }) => setKind(target.value as SlotKind)}
        >
          {slotKindsFor(catalog.map(({ id }) => id)).map((offered) => (
            <option key={offered} value={offered}>
              {t(offered)}
            </option>
          ))}
        </select>
        <Button label={t('addSlot')} onClick={() => edit((section) => withNewSlot(section, at, kind))} />
      </ItemList>
    </Group>
  );
}
