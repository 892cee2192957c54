import { isDeepStrictEqual } from 'node:util';
import { Lexer, type Node } from 'yaml';
import { mendAliases } from './aliases.ts';
import { attachComments } from './comments.ts';
import { parseYaml, quoteMovedDigits } from './digits.ts';
import { layoutOf } from './layout.ts';
import { Patch } from './patch.ts';
import { printLike, withOwnText } from './print.ts';

/** As the browser sees it. `.inf` comes back from there as null, and is no edit. */
const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

const commentsIn = (text: string): string[] =>
  [...new Lexer().lex(text)].flatMap((token) => (token.startsWith('#') ? token.trim() : [])).sort();

function holds(text: string, data: unknown): boolean {
  const document = parseYaml(text);
  return document.errors.length === 0 && isDeepStrictEqual(asJson(document.toJS()), data);
}

function rewrite(text: string, name: string, section: unknown): string {
  const document = parseYaml(text);
  const before = asJson(document.toJS()) as object | null;
  const after = asJson({ ...before, [name]: section });
  attachComments(document, text);
  const own = layoutOf(document, text);
  const { style, layout } = printLike(document, text, own);

  const replace = (contents: Node): unknown => Object.assign(document, { contents });
  if (document.contents)
    new Patch().apply({ node: document.contents, value: before, path: [], replace }, after);
  else replace(document.createNode(after));
  mendAliases(document, after, parseYaml(text));
  quoteMovedDigits(document);

  const plain = document.toString(style);
  const merged = withOwnText(own, layout, layoutOf(document, plain));
  if (holds(merged, after) && isDeepStrictEqual(commentsIn(merged), commentsIn(plain))) return merged;
  // A layout that cannot be cut into lines, such as a dash alone on one, loses its spacing and nothing else.
  if (holds(plain, after)) return plain;
  throw new Error(`This change to "${name}" would alter other settings too. Make it in the settings file.`);
}

/** A settings file with one section changed, and all else as its owner wrote it. */
export function withSection(text: string, name: string, section: unknown): string {
  const result = rewrite(text.replaceAll('\r\n', '\n').replace(/(?<=[^\n])$/, '\n'), name, section);
  return text.includes('\r\n') ? result.replaceAll('\n', '\r\n') : result;
}
