// Shared by the card and its server half.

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
}
