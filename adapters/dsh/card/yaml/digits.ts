import { type Document, isScalar, parseDocument, Scalar, type ScalarTag, type Tags } from 'yaml';
import { numbersMeantAsText } from '../../../../integrations/node/yaml-digits.ts';
import { nodesIn } from './nodes.ts';

/** A number that `parseYaml` has turned into text. */
const isUnquotedDigits = ({ value, source, type }: Scalar): boolean =>
  type === Scalar.PLAIN && value === source && Number.isFinite(Number(source));

/** The library would print `007` as 7, round a long id, and put quotes around the model `4.10`. */
function printedAsTyped(tags: Tags): Tags {
  const isAsTyped = (node: Scalar): boolean => typeof node.value === 'number' || isUnquotedDigits(node);
  return (tags as ScalarTag[]).map((tag): ScalarTag => {
    const { stringify } = tag;
    if (!stringify || !/:(int|float|str)$/.test(tag.tag)) return tag;
    return {
      ...tag,
      stringify: (node, ...rest) => (isAsTyped(node) && node.source) || stringify(node, ...rest),
    };
  });
}

/** Parses as dsh does, except that a name such as the model `4.10` keeps its digits, as text. */
export function parseYaml(text: string): Document {
  const document = parseDocument(text, { customTags: printedAsTyped });
  for (const [, number] of numbersMeantAsText(document.contents, document))
    if (String(number.value) !== number.source) number.value = number.source;
  return document;
}

/** Digits that an edit has moved from under a name's key need quotes to stay text. */
export function quoteMovedDigits(document: Document): void {
  const digits = nodesIn(document.contents)
    .filter((node) => isScalar(node))
    .filter(isUnquotedDigits);
  for (const node of digits) node.value = Number(node.source);
  const names = new Set([...numbersMeantAsText(document.contents, document)].map(([, node]) => node));
  for (const node of digits) {
    node.value = node.source;
    if (!names.has(node)) node.type = Scalar.QUOTE_DOUBLE;
  }
}
