import { type FocusEvent, type RefObject, useEffect, useRef } from 'react';

/** The browser does not scroll to a control that the sticky Save bar hides, and the bar grows with each problem. */
function uncover(form: HTMLElement | null, isNewFocus: boolean): void {
  const footer = form?.querySelector('.fc-footer');
  const control = form?.querySelector(':focus-visible');
  if (!footer || !control || footer.contains(control)) return;
  const [bar, box] = [footer.getBoundingClientRect(), control.getBoundingClientRect()];
  // A control that the user has scrolled away from is left there.
  if (box.bottom > bar.top && (isNewFocus || box.top < bar.bottom))
    control.scrollIntoView({ block: 'center' });
}

/** A button such as Convert goes away when it is pressed. The focus moves to what is nearest to its place. */
function refocus([control, ...around]: readonly Element[]): void {
  if (!control || control.isConnected || document.activeElement !== document.body) return;
  const controls = around.flatMap((outer) => [
    ...outer.querySelectorAll<HTMLElement>('input, select, button'),
  ]);
  controls.find((other) => other.checkVisibility())?.focus();
}

const withAncestors = (element: Element | null): Element[] =>
  element ? [element, ...withAncestors(element.parentElement)] : [];

/** Props for the form, which keep the keyboard's focus in it and in sight. */
export function useKeptFocus(): { ref: RefObject<HTMLDivElement>; onFocus(event: FocusEvent): void } {
  const ref = useRef<HTMLDivElement>(null);
  const focused = useRef<Element[]>([]);
  useEffect(() => {
    refocus(focused.current);
    uncover(ref.current, false);
  });
  const onFocus = ({ target }: FocusEvent): void => {
    focused.current = withAncestors(target);
    uncover(ref.current, true);
  };
  return { ref, onFocus };
}
