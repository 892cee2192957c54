import { inChild } from '../support/in-child.ts';
import { printTable, rounded } from '../support/table.ts';
import { SHAPES } from './shapes.ts';

/** These hosts also serve embeddings and the other kinds of model. */
const HAS_OTHER_KINDS = ['ai-sdk', 'langchain', 'openai'];

export async function overhead({ hosts }) {
  for (const host of hosts) {
    const rows = [];
    // dsh only streams.
    for (const shape of SHAPES.filter(({ chunks }) => chunks > 0 || host !== 'dsh')) {
      const figures = await inChild(new URL('measure.ts', import.meta.url), 'measure', host, shape);
      rows.push({
        Call: shape.chunks ? `${shape.chunks.toLocaleString('en-US')} chunks` : 'plain',
        Messages: shape.messages,
        Chain: shape.chainLength,
        ...Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, rounded(value)])),
      });
    }
    printTable(`${host}: µs a call for the bare model, and µs added to it`, rows);
    if (HAS_OTHER_KINDS.includes(host)) await (await import(`./${host}.ts`)).overheadOfKinds();
  }
}
