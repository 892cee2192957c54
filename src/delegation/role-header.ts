/** Only this many characters of a prompt are searched. */
const LONGEST_HEADER = 16_384;

const HEADING = /^ {0,3}#{1,6}(?:\s|$)/;
const FENCE = /^\s*(?:(?:[-*+]|\d{1,9}[.)])\s+)?(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
/** With any emphasis, perhaps as a list item. A line with a deeper indent and no bullet is code. */
const EXECUTE_AS = /^(?:\s*(?:[-*+]|\d{1,9}[.)])\s+| {0,3})[*_]{0,3}execute as[*_]{0,3} ?[:：]/i;
/** The emphasis, quotes and full stop around a value. The bound keeps the search linear. */
const MARKUP = /^[\s*_`"']{1,16}|[\s*_`"'.。]{1,16}$/g;

function* linesOutsideFences(lines: string[]): Generator<string> {
  let opening: string | undefined;
  for (const line of lines) {
    const [, fence, rest] = FENCE.exec(line) ?? [];
    if (opening === undefined) {
      opening = fence;
      // The opening line is passed on, since a heading after it is no title.
      yield line;
    } else if (fence?.startsWith(opening) && rest?.trim() === '') opening = undefined;
  }
}

/** The values of `Execute as` between any leading titles and the first later heading, outside code fences. */
export function executeAsValues(prompt: string): string[] {
  const lines = prompt
    .slice(0, LONGEST_HEADER)
    .trimStart()
    .split(/\r\n|\r|\n/);
  // The last line may have been cut short, and half an id could name another role.
  if (prompt.length > LONGEST_HEADER) lines.pop();
  const values: string[] = [];
  let pastTitles = false;
  for (const line of linesOutsideFences(lines)) {
    if (line.trim() === '') continue;
    if (HEADING.test(line)) {
      if (pastTitles) break;
      continue;
    }
    pastTitles = true;
    const field = EXECUTE_AS.exec(line);
    if (field) values.push(line.slice(field[0].length).trim().replace(MARKUP, ''));
  }
  return values;
}
