import type { MockRequest, OnResume } from './types.ts';

/** A request to go on: the text that the caller has, and the words that the model is asked to repeat. */
export type ResumeRequest = NonNullable<MockRequest['resume']>;

interface Turn {
  role?: string;
  content?: string | { text?: string }[] | null;
  parts?: { text?: string }[];
}

// Greedy, since the quotation may itself hold the tags.
const QUOTE = /<resume>(.*)<\/resume>/s;

function textOf({ content, parts }: Turn): string {
  const blocks = content ?? parts ?? [];
  return Array.isArray(blocks) ? blocks.map((block) => block?.text ?? '').join('') : String(blocks);
}

export function readResume(body: MockRequest['body']): ResumeRequest | undefined {
  const turns: unknown = body.messages ?? body.contents ?? body.input;
  if (!Array.isArray(turns)) return undefined;
  const [written, asked]: (Turn | undefined)[] = turns.slice(-2);
  if (asked?.role !== 'user' || (written?.role !== 'assistant' && written?.role !== 'model'))
    return undefined;
  const quote = QUOTE.exec(textOf(asked))?.[1];
  return quote === undefined ? undefined : { delivered: textOf(written), quote };
}

function dropStart(pieces: readonly string[], length: number): string[] {
  let left = length;
  return pieces.map((piece) => {
    const kept = piece.slice(Math.max(left, 0));
    left -= piece.length;
    return kept;
  });
}

/** What a model says to a request to go on, when its whole answer would be `pieces`. */
export function resumedPieces(
  pieces: readonly string[],
  { delivered, quote }: ResumeRequest,
  manner: OnResume,
  model: string,
): readonly string[] {
  const text = pieces.join('');
  const fits = !text || text.startsWith(delivered);
  const rest = fits ? dropStart(pieces, delivered.length) : [` (continued by ${model})`];
  const replies: Record<OnResume, readonly string[]> = {
    obey: [quote, ...rest],
    restart: pieces,
    skipQuote: rest,
    leadingSpace: [` ${quote}`, ...rest],
    quoted: [`"${quote}"`, ...rest],
    tagged: [`<resume>${quote}</resume>`, ...rest],
    repeatThenRestart: [quote, ...pieces],
    repeatThenRefuse: [quote],
    refuse: [],
  };
  if (!Object.hasOwn(replies, manner)) {
    throw new RangeError(`onResume must be one of ${Object.keys(replies).join(', ')}, not ${manner}`);
  }
  return replies[manner].filter(Boolean);
}
