import { type RefObject, useEffect, useRef } from 'react';

function uncover(form: HTMLElement | null, isNewFocus: boolean): void {
  const footer = form?.querySelector('.fc-footer');
  const control = form?.querySelector(':focus-visible');
  if (!footer || !control || footer.contains(control)) return;
  const [bar, box] = [footer.getBoundingClientRect(), control.getBoundingClientRect()];
  // A control that the user has scrolled away from is left there.
  if (box.bottom > bar.top && (isNewFocus || box.top < bar.bottom))
    control.scrollIntoView({ block: 'center' });
}

/** The browser takes a control under the sticky Save bar for visible. The bar also grows as problems turn up. */
export function useFocusInSight(): { ref: RefObject<HTMLDivElement>; onFocus(): void } {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => uncover(ref.current, false));
  return { ref, onFocus: () => uncover(ref.current, true) };
}
