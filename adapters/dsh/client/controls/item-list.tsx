import { type ReactNode, useEffect, useRef } from 'react';
import { listAt, type Path, withItemMoved, withoutItem } from '../draft/tree.ts';
import { Button } from './buttons.tsx';
import { useEditor } from './context.ts';

interface ItemListProps {
  at: Path;
  ordered?: boolean;
  nameOf(item: unknown): string;
  /** Shown beside the name. */
  aside?(item: unknown): ReactNode;
  /** A button ahead of those that move and remove the item. */
  action?(item: unknown, index: number, name: string): ReactNode;
  /** The items have changed places. */
  onShift?(): void;
  body(path: Path): ReactNode;
  /** The control that adds an item. */
  children: ReactNode;
}

/** The rows of a list in the draft, with buttons that move and remove them. */
export function ItemList(props: ItemListProps): ReactNode {
  const { at, ordered, nameOf, aside, action, onShift, body, children } = props;
  const { draft, edit, t } = useEditor();
  const items = listAt(draft, at);
  const root = useRef<HTMLDivElement>(null);
  const nextFocus = useRef<string>();
  // Rows have no identity but their place, so the focus must be told to follow a moved item.
  useEffect(() => {
    if (nextFocus.current) root.current?.querySelector<HTMLElement>(nextFocus.current)?.focus();
    nextFocus.current = undefined;
  });
  const move = (from: number, to: number, icon: string): void => {
    nextFocus.current = `:scope > ol > :nth-child(${to + 1}) > .fc-row > [data-icon="${icon}"]`;
    onShift?.();
    edit((section) => withItemMoved(section, at, from, to));
  };
  const remove = (index: number): void => {
    nextFocus.current = ':scope > .fc-adder :is(select, button)';
    onShift?.();
    edit((section) => withoutItem(section, at, index));
  };
  const rows = items.map((item, index) => ({ item, index, name: nameOf(item) }));
  return (
    <div ref={root} className="fc-list">
      <ol hidden={rows.length === 0}>
        {rows.map(({ item, index, name }) => (
          <li key={index} className="fc-item">
            <div className="fc-row">
              {ordered && <span className="fc-place">{index + 1}</span>}
              <span className="fc-item-name">
                {name}
                {aside?.(item)}
              </span>
              {action?.(item, index, name)}
              {ordered &&
                (['up', 'down'] as const).map((way) => {
                  const to = index + (way === 'up' ? -1 : 1);
                  return (
                    <Button
                      key={way}
                      icon={way}
                      label={t(way, { name })}
                      disabled={to < 0 || to >= rows.length}
                      onClick={() => move(index, to, way)}
                    />
                  );
                })}
              <Button icon="remove" label={t('remove', { name })} onClick={() => remove(index)} />
            </div>
            {body([...at, index])}
          </li>
        ))}
      </ol>
      <div className="fc-adder">{children}</div>
    </div>
  );
}
