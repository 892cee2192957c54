// Shared by the card and its server half.

export const SECTION = 'fallbacks';
export const DEFAULT_MODEL_SECTION = 'agent-default-model';

/** A settings section that nobody writes. It carries the notes, since it is the one channel that every dsh has. */
export const NOTES_SECTION = 'fallbacks-file';

export interface Anchor {
  name: string;
  /** From the top of the file: the anchor's place, then those of its aliases. */
  paths: (string | number)[][];
}

/** What the card cannot tell from the settings' values. Without them, dsh writes a changed list anew. */
export interface FileNotes {
  anchors: Anchor[];
  /** The places in the section of the API keys that dsh keeps from the browser. */
  hiddenKeys: (string | number)[][];
  /** Why the plugin refuses the stored settings, if it does. */
  refusal: string | undefined;
}
