/** The private parts of dsh's settings file service that write the file, as in 0.1.0-rc.8 to 0.1.5. */

export interface SettingsFile {
  /** The file as dsh last read or wrote it. */
  text: string | undefined;
  /** The next text of the file. dsh calls it under the file's lock, once it has validated the section. */
  renderYaml(name: string, section: object): string;
}

export const settingsFileOf = (settings: object): SettingsFile | undefined =>
  'renderYaml' in settings && 'text' in settings ? (settings as SettingsFile) : undefined;

/** Has dsh write the text that `render` gives, if it gives one. Returns the function that undoes this. */
export function renderWith(
  file: SettingsFile,
  render: (name: string, section: object) => string | undefined,
): () => void {
  const original = file.renderYaml;
  file.renderYaml = (name, section) => render(name, section) ?? original.call(file, name, section);
  return () => {
    file.renderYaml = original;
  };
}
