import { type ReactNode, useState } from 'react';
import { WILDCARD } from '../../../../src/config/entries.ts';
import { isPool } from '../../../../src/config/schema/entry.ts';
import { isMapping } from '../../../../src/config/schema/structure.ts';
import { Button } from '../controls/buttons.tsx';
import { useEditor } from '../controls/context.ts';
import { Findings } from '../controls/findings.tsx';
import { ItemList } from '../controls/item-list.tsx';
import { routeOf, withEntry } from '../draft/entries.ts';
import { type Path, textAt, valueAt } from '../draft/tree.ts';
import { entryTitle } from '../text/place.ts';
import { EntryAdder } from './entry-adder.tsx';
import { EntrySettings } from './entry-settings.tsx';

const SHOWN_KEYS = ['provider', 'model', 'id', 'pool', 'weight'];

function EntryTags({ entry }: { entry: unknown }): ReactNode {
  const { catalog, t } = useEditor();
  const route = routeOf(entry);
  const provider = catalog?.find(({ id }) => id === route?.provider);
  const isWildcard = route?.model === WILDCARD;
  const isListed = isWildcard ? provider : provider?.models.some(({ id }) => id === route?.model);
  const weight = textAt(entry, ['weight']);
  const otherKeys = isMapping(entry) ? Object.keys(entry).filter((key) => !SHOWN_KEYS.includes(key)) : [];
  return (
    <>
      {isWildcard && <span className="fc-tag">{t('wildcard')}</span>}
      {weight && <span className="fc-tag">{t('weighted', { weight })}</span>}
      {catalog && route && !isListed && <span className="fc-tag fc-warning">{t('unlisted')}</span>}
      {otherKeys.length > 0 && (
        <span className="fc-tag" title={t('otherKeys')}>
          {otherKeys.join(', ')}
        </span>
      )}
    </>
  );
}

interface EntryListProps {
  at: Path;
  keepTail?: boolean;
  inPool?: boolean;
}

export function EntryList({ at, keepTail = false, inPool = false }: EntryListProps): ReactNode {
  const { draft, edit, t } = useEditor();
  const [open, setOpen] = useState<number>();
  const body = (path: Path): ReactNode => {
    if (!inPool && isPool(valueAt(draft, path))) {
      return (
        <fieldset className="fc-stack" aria-label={t('pool')}>
          <p className="fc-hint">{t('poolHint')}</p>
          <EntryList at={[...path, 'pool']} inPool />
        </fieldset>
      );
    }
    return path.at(-1) === open ? <EntrySettings at={path} inPool={inPool} /> : <Findings at={path} />;
  };
  return (
    <>
      <ItemList
        at={at}
        ordered={!inPool}
        nameOf={(entry) => entryTitle(entry, t)}
        aside={(entry) => <EntryTags entry={entry} />}
        action={(entry, index, name) =>
          !isPool(entry) && (
            <Button
              icon="more"
              label={t('entrySettings', { name })}
              expanded={index === open}
              onClick={() => setOpen(index === open ? undefined : index)}
            />
          )
        }
        onShift={() => setOpen(undefined)}
        body={body}
      >
        <EntryAdder
          offersPool={!inPool}
          onAdd={(entry) => {
            setOpen(undefined);
            edit((section) => withEntry(section, at, entry, keepTail));
          }}
        />
      </ItemList>
      <Findings at={at} exact />
    </>
  );
}
