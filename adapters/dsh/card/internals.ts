/** The private parts of dsh's settings file service, as in 0.1.0-rc.8 to 0.1.5. */
import type { Context } from '@deepseek-ai/cordis';

type Sections = Record<string, unknown>;

export interface SettingsFile {
  /** The file as dsh last read or wrote it. */
  text: string | undefined;
  document: Sections;
  /** Takes in the sections of a file that has changed. */
  publish(sections: Sections, ...rest: unknown[]): void;
  /** The next text of the file. dsh calls it under the file's lock, once it has validated the section. */
  renderYaml(name: string, section: Sections): string;
}

export function settingsFileOf(settings: object): SettingsFile | undefined {
  const file = settings as Partial<SettingsFile>;
  return file.document && file.publish && file.renderYaml ? (file as SettingsFile) : undefined;
}

/** Puts `wrap`'s function in a method's place for as long as the plugin runs. */
export function wrapMethod<Name extends 'publish' | 'renderYaml'>(
  ctx: Context,
  file: SettingsFile,
  name: Name,
  wrap: (original: SettingsFile[Name]) => SettingsFile[Name],
): void {
  ctx.effect(() => {
    const original = file[name];
    file[name] = wrap(original.bind(file) as SettingsFile[Name]);
    return () => {
      file[name] = original;
    };
  });
}
