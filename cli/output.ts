import { styleText } from 'node:util';
import Table from 'cli-table3';
import { singleLine } from '../src/logger.ts';

type Style = Parameters<typeof styleText>[0];

/** Outside text reaches a terminal only through `singleLine`, which `render` applies to every span. */
export type Span = string | { text: string; style: Style };
export type Line = Span | readonly Span[];
export type Block = Line | { head: string[]; rows: Span[][] };

/** What a command found, for programs and for people. */
export interface Report {
  exitCode: number;
  data: object;
  /** For stdout. */
  blocks: Block[];
  /** Warnings and errors, for stderr. */
  remarks?: Line[];
}

/** Laying out a table takes time that grows with the square of its rows. */
const MOST_ROWS = 200;

export const styled = (style: Style, text: string): Span => ({ text, style });

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const warningLine = (text: string): Line => [styled('yellow', 'warning: '), text];

function render(line: Line, stream: NodeJS.WriteStream): string {
  const spans = [line].flat();
  return spans
    .map((span) =>
      typeof span === 'string' ? singleLine(span) : styleText(span.style, singleLine(span.text), { stream }),
    )
    .join('');
}

function renderBlock(block: Block): string {
  const { stdout } = process;
  if (typeof block === 'string' || !('rows' in block)) return render(block, stdout);
  const table = new Table({
    head: block.head.map((title) => render(styled('bold', title), stdout)),
    style: { head: [], border: [], compact: true },
  });
  for (const row of block.rows.slice(0, MOST_ROWS)) table.push(row.map((cell) => render(cell, stdout)));
  const hidden = block.rows.length - MOST_ROWS;
  return hidden > 0 ? `${table}\nand ${hidden} more; --json lists them all` : `${table}`;
}

/** Writes to stderr, so that stdout holds the result alone. */
export function remark(line: Line): void {
  console.error(render(line, process.stderr));
}

export function print({ exitCode, data, blocks, remarks = [] }: Report, asJson: boolean): void {
  process.exitCode = exitCode;
  if (asJson) {
    // JSON leaves some terminal controls unescaped, and `singleLine` writes escapes that JSON reads.
    const lines = JSON.stringify({ ok: exitCode === 0, ...data }, undefined, 2).split('\n');
    process.stdout.write(`${lines.map(singleLine).join('\n')}\n`);
    return;
  }
  for (const line of remarks) remark(line);
  if (blocks.length > 0) process.stdout.write(`${blocks.map(renderBlock).join('\n')}\n`);
}
