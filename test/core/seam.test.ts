import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { continuationOf, Seam } from '../../src/stream/seam.ts';

const quoteOf = (delivered) =>
  /<resume>(.*)<\/resume>$/s.exec(continuationOf(delivered)?.instruction ?? '')?.[1] ?? '';
const withoutHalf = (text) => text.replace(/[\uD800-\uDBFF]$/, '');

/** What the caller would have in the end, or undefined if the reply is discarded. */
function joined(delivered, reply, pieceLength = 3) {
  const seam = new Seam(delivered);
  for (let at = 0; ; at += pieceLength) {
    const verdict = seam.read(reply.slice(at, at + pieceLength), at >= reply.length);
    if (verdict === 'mismatch') return undefined;
    if (verdict !== 'unknown') return delivered + reply.slice(verdict);
  }
}

const TEXTS = {
  prose:
    'The ferry leaves at nine, unless the wind is from the north. In that case you wait on the quay, with everyone else, until the harbour master waves a flag.',
  chinese:
    '渡轮九点开船，除非刮北风。那样的话，你就和大家一起在码头上等，直到港务长挥旗为止。天气好的时候，一个小时就能到对岸，船上有热茶和点心，还可以到甲板上看海鸟跟着船飞。',
  emoji:
    '👩‍👩‍👧 went to the 🏖️ and saw 🦀🦀 in 𝔱𝔥𝔢 sand; é and é differ, as do 🇳🇴 and 🇸🇪, whatever a terminal shows of them on the day.',
  code: 'Try:\n\n```py\ndef total(rows):\n    return sum(\n        row.price\n        for row in rows\n    )\n```\n\nIt is "lazy", so\tit\'s cheap.\n',
  tags: 'Put the words between <resume> and </resume>, as in <resume>these</resume><resume>two</resume>. A <RESUME> in capitals works as well.',
};

const cuts = (text) =>
  Array.from({ length: text.length }, (_, at) => [
    text.slice(0, at + 1),
    text.slice(withoutHalf(text.slice(0, at + 1)).length),
  ]);

const FITTING = {
  obeys: (quote, rest) => quote + rest,
  'starts the whole answer again': (_quote, _rest, whole) => whole,
};
const LOOSE = {
  'adds a space': (quote, rest) => ` ${quote}${rest}`,
  'adds quotation marks': (quote, rest) => `"${quote}"${rest}`,
  'repeats the tags': (quote, rest) => `<resume>${quote}</resume>${rest}`,
};
const WRONG = {
  'leaves out the repetition': (_quote, rest) => rest,
  'repeats and then starts again': (quote, _rest, whole) => `${quote}\n\n${whole}`,
  'quotes all that it says': (quote, rest) => `"${quote}${rest}"`,
  'adds an introduction': (quote, rest) => `Sure: ${quote}${rest}`,
  'says nothing': () => '',
};

const cases = (models) =>
  Object.entries(models).flatMap(([model, reply]) =>
    Object.entries(TEXTS).map(([name, text]) => [model, name, reply, text]),
  );
const outcomes = (reply, text) =>
  cuts(text).map(([delivered, rest]) => joined(delivered, reply(quoteOf(delivered), rest, text)));

test.each(cases(FITTING))('a model that %s finishes %s from any cut', (_model, _name, reply, text) => {
  expect(new Set(outcomes(reply, text))).toEqual(new Set([text]));
});

test.each(cases(LOOSE))(
  'a model that %s finishes %s from nearly any cut, and never wrongly',
  (_model, _name, reply, text) => {
    const accepted = outcomes(reply, text).filter((outcome) => outcome !== undefined);
    expect(new Set(accepted)).toEqual(new Set([text]));
    expect(accepted.length).toBeGreaterThan(0.85 * text.length);
  },
);

test.each(cases(WRONG))('a model that %s never gives a wrong %s', (_model, _name, reply, text) => {
  // Where the text goes on with the very words that are quoted, no check could tell a repetition from none.
  const isDecidable = (at) => !cuts(text)[at][1].startsWith(quoteOf(cuts(text)[at][0]) || '\0');
  const wrong = outcomes(reply, text).filter(
    (outcome, at) => outcome !== undefined && outcome !== text && isDecidable(at),
  );
  expect(wrong).toEqual([]);
});

test('starting again is seen even in an answer whose first words recur', () => {
  const delivered = 'ha ha ha ha ha, said he. ha ha ha ha ha, said';
  expect(joined(delivered, `${delivered} ${delivered} she.`)).toBeUndefined();
  expect(joined(delivered, `${delivered} she.`)).toBe(`${delivered} she.`);
});

test('the quotation is short, whole characters, free of tags, and the end of the text', () => {
  for (const [delivered] of Object.values(TEXTS).flatMap(cuts)) {
    const quote = quoteOf(delivered);
    expect([quote.length <= 80, quote.isWellFormed(), /<\/?resume>/i.test(quote)]).toEqual([
      true,
      true,
      false,
    ]);
    expect(withoutHalf(delivered).endsWith(quote)).toBe(true);
  }
});

test('in any text, cut anywhere and sent in any pieces, obeying or restarting gives the whole text or nothing', async () => {
  const unit = fc.constantFrom('a', 'b', ' ', '\n', '"', '`', '😀', '字', '<resume>', '</resume>', 'ab ab ');
  const texts = fc.array(unit, { minLength: 1, maxLength: 90, size: 'max' }).map((units) => units.join(''));
  const property = fc.property(texts, fc.nat(), fc.integer({ min: 1, max: 9 }), (text, at, pieceLength) => {
    const [delivered, rest] = cuts(text)[at % text.length];
    // With no words to quote, the answer starts afresh.
    const replies = continuationOf(delivered) ? [quoteOf(delivered) + rest, text] : [text];
    for (const reply of replies) expect([text, undefined]).toContain(joined(delivered, reply, pieceLength));
  });
  await fc.assert(property, { seed: 7, numRuns: 3000 });
});
