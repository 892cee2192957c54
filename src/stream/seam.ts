import type { Continuation } from '../walk/request.ts';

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

/** The start of the answer, long enough not to occur in it again. Text that only repeats itself has none. */
function openingOf(text: string): string | undefined {
  for (let length = OPENING; length <= LOOK_AHEAD && text !== ''; length++) {
    const opening = text.slice(0, length);
    if (!text.includes(opening, 1)) return opening;
  }
  return undefined;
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
  /** The mark that closes it, if it is wrapped. */
  readonly close: string;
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
  /** The start and the end of what has come since the first complete repetition. */
  #restStart = '';
  #restEnd = '';

  constructor(delivered: string) {
    const text = delivered.replace(HALF_CHARACTER, '');
    const half = delivered.slice(text.length);
    const whole = text.trimStart();
    const quote = quoteOf(text);
    const wrapped = WRAPPERS.map(([open, close]) => ({
      expected: open + quote + close + half,
      close,
    }));
    this.#possible = quote === '' ? [] : wrapped;
    if (whole !== quote || whole === '')
      this.#possible.push({ expected: whole === '' ? delivered : whole + half, close: '' });
    this.#isOptional = delivered.trim() === '';
    this.#skipsSpace = whole !== '' && (quote.length >= SHORTEST_AFTER_SPACE || whole !== text);
    this.#opening = openingOf(whole);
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
    const added = match ? text.slice(Math.max(match.expected.length - from, 0)) : '';
    this.#restStart = (this.#restStart + added).slice(0, LOOK_AHEAD + OPENING);
    this.#restEnd = (this.#restEnd + added).slice(-LOOK_AHEAD);
    if (this.#possible.length > 0 && !isLast) return 'unknown';
    if (this.#isOptional) return match?.expected.length ?? 0;
    if (!match || this.#startsAgain()) return 'mismatch';
    if (match.close !== '') {
      // The whole reply may be what is wrapped, with a like mark in the answer. Only its end can tell.
      if (!isLast) return 'unknown';
      // A line break after a closing mark is more likely the model's layout than part of the answer.
      if (this.#restEnd.trimEnd().endsWith(match.close) || /^[\r\n]/.test(this.#restStart)) return 'mismatch';
    }
    return isLast || this.#length - match.expected.length >= LOOK_AHEAD
      ? this.#skipped + match.expected.length
      : 'unknown';
  }

  #startsAgain(): boolean {
    const opening = this.#opening;
    if (opening === undefined) return false;
    const start = this.#restStart;
    if (opening.length >= TELLING_OPENING) return start.includes(opening);
    // Marks often come in runs, as in a code fence, so a few of them show a new start only after a space.
    const isMarks = opening.length < 5 && !/[\p{L}\p{N}]/u.test(opening);
    return start.trimStart().startsWith(opening) && !(isMarks && start.startsWith(opening));
  }
}
