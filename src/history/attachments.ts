// Few APIs take an image in an assistant's turn, so an image from another route is moved to a user's turn after it.

/** The text that starts the user's turn with the moved files. */
export const ATTACHMENTS_LABEL = '[The assistant generated this in its last turn:]';
/** The text of an assistant's turn that had only files. */
export const ATTACHMENTS_NOTE = '[Generated an attachment.]';

/** The formats that OpenAI generates, told by their first bytes. Its packages do not say which one it was. */
export const imageTypeOf = (base64: string): string =>
  base64.startsWith('/9j/') ? 'image/jpeg' : base64.startsWith('UklGR') ? 'image/webp' : 'image/png';

export const imageUrlOf = (base64: string, mediaType: string = imageTypeOf(base64)): string =>
  `data:${mediaType};base64,${base64}`;
