const cell = (value) =>
  typeof value === 'number' ? value.toLocaleString('en-US', { maximumFractionDigits: 2 }) : (value ?? '');

/** Prints rows of like objects as a Markdown table, ready for the manual. */
export function printTable(title, rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells) => `| ${cells.join(' | ')} |`;
  const body = rows.map((row) => line(columns.map((column) => cell(row[column]))));
  console.log([`\n### ${title}\n`, line(columns), `|${'---|'.repeat(columns.length)}`, ...body].join('\n'));
}

export const rounded = (value, digits = 1) => Number(value.toFixed(digits));
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
