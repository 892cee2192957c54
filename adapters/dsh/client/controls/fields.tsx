import { type ChangeEvent, type ReactNode, useId } from 'react';
import { numberOrText } from '../draft/policy.ts';
import { type Path, textAt, withValue } from '../draft/tree.ts';
import { useEditor } from './context.ts';
import { Findings, useFindings } from './findings.tsx';
import { Reset } from './reset.tsx';

interface FieldProps {
  at: Path;
  label: string;
  hint?: string;
  hasDefault?: boolean;
  /** In place of the text at `at`. */
  value?: string;
  /** In place of storing the text at `at`. */
  onInput?(text: string): void;
}

interface ControlProps {
  id: string;
  className: string;
  value: string;
  'aria-invalid': boolean;
  'aria-describedby': string;
  onChange(event: ChangeEvent<{ value: string }>): void;
}

interface FrameProps extends FieldProps {
  toValue(text: string): unknown;
  children(control: ControlProps): ReactNode;
}

/** Binds a control to one key, with its label, hint and errors. An empty control removes the key. */
function Field({ at, label, hint, hasDefault, value, onInput, toValue, children }: FrameProps): ReactNode {
  const { draft, edit } = useEditor();
  const id = useId();
  const store = (text: string): void =>
    edit((section) => withValue(section, at, text === '' ? undefined : toValue(text)));
  const control: ControlProps = {
    id,
    className: 'fc-input',
    value: value ?? textAt(draft, at),
    'aria-invalid': useFindings(at, true).some(({ blocksSave }) => blocksSave),
    'aria-describedby': `${id}-findings ${id}-hint`,
    onChange: ({ target }) => (onInput ?? store)(target.value),
  };
  return (
    <div className="fc-field">
      <label htmlFor={id}>{label}</label>
      {children(control)}
      {hasDefault && <Reset at={at} name={label} />}
      <Findings at={at} exact id={`${id}-findings`} />
      {hint && (
        <p id={`${id}-hint`} className="fc-hint">
          {hint}
        </p>
      )}
    </div>
  );
}

interface TextProps extends FieldProps {
  kind?: 'line' | 'lines' | 'number';
  placeholder?: string;
  suggestions?: readonly string[];
}

export function TextField({ kind, placeholder, suggestions, ...field }: TextProps): ReactNode {
  const list = useId();
  return (
    <Field {...field} toValue={kind === 'number' ? numberOrText : String}>
      {(control) =>
        kind === 'lines' ? (
          <textarea {...control} rows={4} placeholder={placeholder} />
        ) : (
          <>
            <input
              {...control}
              placeholder={placeholder}
              autoComplete="off"
              spellCheck={false}
              list={suggestions && list}
            />
            {suggestions && (
              <datalist id={list}>
                {suggestions.map((text) => (
                  <option key={text} value={text} />
                ))}
              </datalist>
            )}
          </>
        )
      }
    </Field>
  );
}

export type Choice = readonly [value: string | boolean, label: string];

/** A stored value that is none of the choices is shown as one more. */
export function SelectField({ choices, ...field }: FieldProps & { choices: readonly Choice[] }): ReactNode {
  const choiceFor = (text: string): Choice | undefined => choices.find(([value]) => String(value) === text);
  return (
    <Field {...field} toValue={(text) => choiceFor(text)?.[0] ?? text}>
      {(control) => (
        <select {...control}>
          {choices.map(([value, label]) => (
            <option key={String(value)} value={String(value)}>
              {label}
            </option>
          ))}
          {!choiceFor(control.value) && <option value={control.value}>{control.value}</option>}
        </select>
      )}
    </Field>
  );
}
