import type { Continuation } from './request.ts';

const LONGEST_QUOTE = 80;
/** With a shorter quotation, text that merely goes on could pass for it once a space is ignored. */
const SHORTEST_AFTER_SPACE = 4;
/** How much new text is read before the seam is trusted. */
const LOOK_AHEAD = 48;
/** How much of the answer's start shows that a model has begun it again. */
const OPENING = 20;
const TELLING_OPENING = 10;

const WRAPPERS = [
  ['', ''],
  ['<resume>', '</resume>'],
  ['"', '"'],
  ["'", "'"],
  ['`', '`'],
  ['“', '”'],
  ['「', '」'],
] as const;

const HALF_CHARACTER = /[\uD800-\uDBFF]$/;

/** The last few words. It never starts inside a character or a word that it could start after, nor holds a tag. */
function quoteOf(text: string): string {
  let quote = text.slice(-LONGEST_QUOTE);
  if (text.length > LONGEST_QUOTE)
    quote = quote.replace(/^\S{0,40}\s+(?=\S)|^(?:[\uDC00-\uDFFF]|\p{M})+(?=.)/su, '');
  const tag = [...quote.matchAll(/<\/?resume>/gi)].at(-1);
  return (tag ? quote.slice(tag.index + 1) : quote).trimStart();
}

/** What the next route is asked. Undefined if the caller has no words yet, so that the answer starts afresh. */
export function continuationOf(delivered: string): Continuation | undefined {
  const text = delivered.replace(HALF_CHARACTER, '');
  if (text.trim() === '') return undefined;
  const instruction =
    'Your answer above was cut off. Begin your reply by repeating exactly the text between the resume tags ' +
    'below, without the tags, quotation marks or any introduction. Then carry on from there to the end of the ' +
    `answer, in the same language and format. Do not start again.\n\n<resume>${quoteOf(text)}</resume>`;
  return { text, instruction };
}

interface Repetition {
  readonly expected: string;
  readonly isWrapped: boolean;
}

/** Checks that one attempt's text joins the text that the caller has. It accepts only what provably fits. */
export class Seam {
  /** The forms of repetition that the text so far could still be. */
  #possible: Repetition[];
  #matched: Repetition[] = [];
  readonly #isOptional: boolean;
  readonly #skipsSpace: boolean;
  readonly #opening: string | undefined;
  #skipped = 0;
  #length = 0;
  /** What has come since the first complete repetition. */
  #rest = '';

  constructor(delivered: string) {
    const text = delivered.replace(HALF_CHARACTER, '');
    const half = delivered.slice(text.length);
    const whole = text.trimStart();
    const quote = quoteOf(text);
    const wrapped = WRAPPERS.map(([open, close]) => ({
      expected: open + quote + close + half,
      isWrapped: open !== '',
    }));
    this.#possible = quote === '' ? [] : wrapped;
    if (whole !== quote || whole === '')
      this.#possible.push({ expected: whole === '' ? delivered : whole + half, isWrapped: false });
    this.#isOptional = delivered.trim() === '';
    this.#skipsSpace = whole !== '' && (quote.length >= SHORTEST_AFTER_SPACE || whole !== text);
    const opening = whole.slice(0, OPENING);
    // An opening that the answer itself repeats, or that is only a mark, is no sign of starting again.
    if (/[\p{L}\p{N}]/u.test(opening) && !whole.includes(opening, 1)) this.#opening = opening;
  }

  /** Takes the next piece of text. Returns how many characters to drop from the start, once that is known. */
  read(piece: string, isLast: boolean): number | 'unknown' | 'mismatch' {
    const text = this.#length === 0 && this.#skipsSpace ? piece.trimStart() : piece;
    this.#skipped += piece.length - text.length;
    const from = this.#length;
    this.#length += text.length;
    const fitting = this.#possible.filter(({ expected }) =>
      expected.startsWith(text.slice(0, expected.length - from), from),
    );
    this.#possible = fitting.filter(({ expected }) => expected.length > this.#length);
    this.#matched.push(...fitting.filter(({ expected }) => expected.length <= this.#length));
    const [match, another] = this.#matched;
    // In text that repeats itself, going on and starting again can look the same.
    if (another) return 'mismatch';
    if (match) this.#rest += text.slice(Math.max(match.expected.length - from, 0));
    if (this.#possible.length > 0 && !isLast) return 'unknown';
    if (this.#isOptional) return match?.expected.length ?? 0;
    if (!match || this.#startsAgain()) return 'mismatch';
    // A line break after a closing quote is more likely the model's layout than part of the answer.
    if (match.isWrapped && /^[\r\n]/.test(this.#rest)) return 'mismatch';
    return isLast || this.#rest.length >= LOOK_AHEAD ? this.#skipped + match.expected.length : 'unknown';
  }

  #startsAgain(): boolean {
    const opening = this.#opening;
    if (opening === undefined) return false;
    const rest = this.#rest.slice(0, LOOK_AHEAD + OPENING);
    return opening.length >= TELLING_OPENING ? rest.includes(opening) : rest.trimStart().startsWith(opening);
  }
}
