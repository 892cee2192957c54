import {
  Composer,
  type CST,
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Pair,
  Parser,
  type YAMLMap,
} from 'yaml';
import { ConfigError, type ConfigProblem } from '../../src/config/problems.ts';
import { MAX_DEPTH } from '../../src/config/schema/request-options.ts';
import { hasForeignTag, type Refuse, settleTree } from './yaml-tree.ts';

const INDENT_HINT = 'check the indentation, and that each key is followed by ": "';

/** The library's own messages quote the file, which may hold keys. */
const SYNTAX_FAULTS: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts no known escape; use single quotes',
  BAD_INDENT: 'wrong indentation, or a bracket that is not closed',
  BAD_SCALAR_START: 'a value that starts with this character needs quotes',
  BLOCK_AS_IMPLICIT_KEY: 'wrong indentation, or a value with ": " that needs quotes',
  BLOCK_IN_FLOW: 'a comma or a closing bracket is missing',
  MISSING_CHAR: 'a closing quote or bracket, a comma, a dash or a ": " is missing',
  MULTILINE_IMPLICIT_KEY: INDENT_HINT,
  TAB_AS_INDENT: 'indented with a tab; YAML needs spaces',
};

/** What comes along with pasted text. The parser trips over it only later, if it names a place at all. */
const PASTED: readonly [RegExp, string][] = [
  [/^```/m, 'remove the Markdown code fence'],
  [/^[ \t]*\/[/*]/m, 'a comment starts with "#", not with "/"'],
];

/** Text copied from a web page has no-break spaces where YAML needs plain ones. */
function withPlainSpaces(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \u00a0-]+|[:,]\u00a0/gm, (gap) => gap.replaceAll('\u00a0', ' '));
}

export interface YamlSource {
  value: unknown;
  /** Adds the line on which the problem's path stands. */
  place(problem: ConfigProblem): ConfigProblem;
}

/** Watching the parser's stack refuses absurd nesting at once. Left alone, the library spends up to 1 GB on it first. */
function* shallowTokens(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') refuse(`${INDENT_HINT}, and that brackets match`, token.offset);
      yield token;
    }
    if (parser.stack.length > MAX_DEPTH + 2)
      refuse(`nested more than ${MAX_DEPTH} levels deep`, parser.offset);
  }
  yield* parser.end();
}

function pairFinder(): (map: YAMLMap, key: string) => Pair | undefined {
  const indexes = new Map<YAMLMap, Map<string, Pair>>();
  return (map, key) => {
    const index = indexes.get(map) ?? new Map(map.items.map((pair) => [String(pair.key), pair]));
    indexes.set(map, index);
    return index.get(key);
  };
}

/** Parses YAML, and so JSON. */
export function parseYaml(written: string, file: string): YamlSource {
  const text = withPlainSpaces(written);
  const lines = new LineCounter();
  const lineAt = (offset: number | undefined): number => lines.linePos(offset ?? 0).line;
  const refuse: Refuse = (message, offset) => {
    throw new ConfigError([{ path: [], message, line: lineAt(offset) }], { file });
  };
  const refuseSyntax: Refuse = (message, offset) => {
    // In block YAML, such lines are more likely part of a persona.
    const [pattern, advice] = (/^\s*[`{/]/.test(text) && PASTED.find(([pasted]) => pasted.test(text))) || [];
    return refuse(`invalid syntax: ${advice ?? message}`, pattern ? text.search(pattern) : offset);
  };
  const composer = new Composer({ schema: 'core', merge: true, uniqueKeys: false, resolveKnownTags: false });
  let found: Document.Parsed | undefined;
  for (const document of composer.compose(shallowTokens(text, lines, refuseSyntax))) {
    const [error] = document.errors;
    if (error) refuseSyntax(SYNTAX_FAULTS[error.code] ?? 'unexpected text here', error.pos[0]);
    if (isScalar(document.contents) && document.contents.value === null) continue;
    if (found) refuse('holds a second document; remove the "---" line', document.range[0]);
    found = document;
  }
  const root = found?.contents;
  settleTree(root, refuse);
  const pairOf = pairFinder();
  return {
    value: found?.toJS(),
    place(problem) {
      let node: unknown = root;
      let mark: unknown = root;
      for (const step of problem.path) {
        const pair = isMap(node) ? pairOf(node, String(step)) : undefined;
        node = isSeq(node) ? node.items[Number(step)] : pair?.value;
        mark = pair?.key ?? node ?? mark;
      }
      const message = hasForeignTag(node)
        ? 'has a YAML tag; quote a value that starts with "!"'
        : problem.message;
      return { ...problem, message, line: lineAt(isNode(mark) ? mark.range?.[0] : 0) };
    },
  };
}
