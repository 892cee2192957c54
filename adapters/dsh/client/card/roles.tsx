import { type ReactNode, useState } from 'react';
import { AUTO } from '../../../../src/config/chains.ts';
import type { RoleConfig } from '../../../../src/config/types.ts';
import { Button, Icon } from '../controls/buttons.tsx';
import { useEditor } from '../controls/context.ts';
import { type Choice, SelectField, TextField } from '../controls/fields.tsx';
import { Disclosure, Group } from '../controls/groups.tsx';
import { ItemList } from '../controls/item-list.tsx';
import { asFallback, chainByHandle, referenceAt } from '../draft/references.ts';
import { bundledRolesIn, fallbackOf, isOwnList, rolesPath, withNewRole } from '../draft/roles.ts';
import { type Path, textAt, valueAt, withValue } from '../draft/tree.ts';
import type { TextKey } from '../text/en.ts';
import { useChainChoices } from './chain-choices.ts';
import { EntryList } from './entry-list.tsx';

/** No chain has this id, since ids are trimmed. */
const OWN_LIST = ' own';

/** Each role's own list, kept while another choice is selected, since arrow keys pass through those. */
type SetAside = Map<string, unknown>;

function RoleFallback({ list }: { list: Path }): ReactNode {
  const { draft, edit, t } = useEditor();
  const at = list.with(-1, 'fallback');
  const chains = useChainChoices();
  const handle = fallbackOf(draft, list);
  const isNone = handle === undefined || (handle === AUTO && !chainByHandle(draft, AUTO));
  const choose = (choice: string): void => {
    const value = choice === '' ? 'none' : asFallback(choice);
    edit((section) => withValue(section, at, choice === AUTO ? undefined : value));
  };
  return (
    <SelectField
      at={at}
      label={t('roleFallback')}
      choices={[['', t('noRoleFallback')], ...chains]}
      value={isNone ? '' : handle}
      onInput={choose}
    />
  );
}

function RoleChain({ role, setAside }: { role: Path; setAside: SetAside }): ReactNode {
  const { draft, edit, t } = useEditor();
  const at = [...role, 'chain'];
  const id = textAt(draft, [...role, 'id']);
  const hasOwnList = isOwnList(draft, at);
  const choices: Choice[] = [['', t('noRoleChain')], ...useChainChoices(), [OWN_LIST, t('ownList')]];
  const set = (path: Path, value: unknown): void => edit((section) => withValue(section, path, value));
  const choose = (choice: string): void => {
    if (hasOwnList) setAside.set(id, valueAt(draft, at));
    set(at, choice === OWN_LIST ? (setAside.get(id) ?? []) : choice || undefined);
  };
  return (
    <>
      <SelectField
        at={at}
        label={t('roleChain')}
        choices={choices}
        value={hasOwnList ? OWN_LIST : referenceAt(draft, at)}
        onInput={choose}
      />
      {hasOwnList && (
        <Group label={t('roleModels')}>
          <EntryList at={at} />
          <RoleFallback list={at} />
        </Group>
      )}
    </>
  );
}

function OwnRole({ at, setAside }: { at: Path; setAside: SetAside }): ReactNode {
  const { t } = useEditor();
  return (
    <div className="fc-stack">
      <div className="fc-columns">
        <TextField at={[...at, 'id']} label={t('roleId')} />
        <TextField at={[...at, 'description']} label={t('roleDescription')} />
      </div>
      <TextField at={[...at, 'persona']} kind="lines" label={t('persona')} hint={t('personaHint')} />
      <RoleChain role={at} setAside={setAside} />
    </div>
  );
}

function BundledRole({ role }: { role: RoleConfig }): ReactNode {
  const { edit, t } = useEditor();
  return (
    <details className="fc-bundled">
      <summary>
        <Icon shape="chevron" />
        {role.id}
        <span className="fc-hint">{t(`bundled.${role.id}` as TextKey)}</span>
      </summary>
      <p className="fc-hint">{role.persona}</p>
      <Button
        label={t('override', { id: role.id })}
        onClick={() => edit((section) => withNewRole(section, role))}
      />
    </details>
  );
}

export function Roles(): ReactNode {
  const { draft, edit, t } = useEditor();
  const [setAside] = useState<SetAside>(new Map());
  const bundled = bundledRolesIn(draft);
  return (
    <Disclosure title={t('roles')} within={[['roles']]}>
      <p className="fc-hint">{t('rolesHint')}</p>
      <ItemList
        at={rolesPath(draft)}
        nameOf={(role) => textAt(role, ['id']) || t('unnamed')}
        body={(path) => <OwnRole at={path} setAside={setAside} />}
      >
        <Button label={t('addRole')} onClick={() => edit(withNewRole)} />
      </ItemList>
      {bundled.length > 0 && (
        <Group label={t('presets')} hint={t('bundledHint')}>
          {bundled.map((role) => (
            <BundledRole key={role.id} role={role} />
          ))}
        </Group>
      )}
    </Disclosure>
  );
}
