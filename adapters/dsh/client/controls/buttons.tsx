import type { ReactNode } from 'react';

const STROKES = {
  up: 'M7 11.5v-9M3.5 6 7 2.5 10.5 6',
  down: 'M7 2.5v9M3.5 8 7 11.5 10.5 8',
  remove: 'm3.5 3.5 7 7m0-7-7 7',
  more: 'M2 4.5h10M2 9.5h10M5 2.75v3.5M9 7.75v3.5',
  chevron: 'm3 5.25 4 4 4-4',
};

export function Icon({ shape }: { shape: keyof typeof STROKES }): ReactNode {
  return (
    <svg className={`fc-icon fc-icon-${shape}`} viewBox="0 0 14 14" aria-hidden="true">
      <path d={STROKES[shape]} />
    </svg>
  );
}

interface ButtonProps {
  label: string;
  /** Shown in place of the label. */
  icon?: keyof typeof STROKES;
  /** For a screen reader, where the label alone does not say what the button acts on. */
  name?: string;
  expanded?: boolean;
  look?: 'plain' | 'primary' | 'link';
  disabled?: boolean;
  onClick(): void;
}

/**
 * Uses `aria-disabled`, since a button that turns `disabled` drops the keyboard's focus. The second click of a
 * double click is ignored, as another chain or row may have taken the first one's place.
 */
export function Button({
  label,
  name,
  icon,
  look = 'plain',
  disabled,
  expanded,
  onClick,
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`fc-button fc-${icon ? 'square' : look}`}
      aria-label={icon ? label : name}
      aria-expanded={expanded}
      title={icon && label}
      data-icon={icon}
      aria-disabled={disabled}
      onClick={({ detail }) => !disabled && detail < 2 && onClick()}
    >
      {icon ? <Icon shape={icon} /> : label}
    </button>
  );
}
