import { writeFile } from 'node:fs/promises';
import { inChild } from '../support/in-child.ts';
import { sum } from '../support/table.ts';
import { CONTENDERS } from './contenders.ts';
import { RUN_MS } from './scenarios.ts';

const FILE = new URL('../../docs/images/drill.svg', import.meta.url);
const RUN = { rate: 1, seed: 1, aboutMs: 180_000, timeline: true };
const SHOWN = [
  'fallchain on the AI SDK',
  'ai-retry, sticky 10 s',
  'ai-fallback, sticky 30 s',
  'LangChain withFallbacks',
];
const HARMS = {
  failed: ['#cf222e', 'failed'],
  waited: ['#e08600', 'waited on a model that was down'],
  lower: ['#0969da', 'served by a lower model than need be'],
};
const [LEFT, TOP, STRIP, COLUMN, ROW] = [150, 78, 170, 182, 26];

const text = (x, y, content, attributes = '') => `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;

function strip(x, y, timeline) {
  const marks = Object.entries(HARMS).map(([harm, [colour]]) => {
    const ticks = timeline
      .filter(({ outcome }) => outcome === harm)
      .map(({ at }) => `M${(x + (at / RUN_MS) * STRIP).toFixed(1)} ${y}v18`);
    return ticks.length ? `<path d="${ticks.join('')}" stroke="${colour}" stroke-width=".7"/>` : '';
  });
  return `<rect x="${x}" y="${y}" width="${STRIP}" height="18" fill="#eef1f4"/>${marks.join('')}`;
}

function column({ name, results }, index) {
  const x = LEFT + index * COLUMN;
  const harmed = sum(results, 'harmed');
  return [
    text(x, TOP - 26, name, 'font-weight="bold"'),
    text(x, TOP - 9, `${harmed.toLocaleString('en-US')} harmed`),
    ...results.map(({ timeline }, row) => strip(x, TOP + row * ROW, timeline)),
  ];
}

/** Draws one run of the drill for the README: a strip for each scenario, and a tick for each harmed request. */
export async function picture() {
  const columns = [];
  for (const name of SHOWN) {
    const contender = CONTENDERS.find((candidate) => candidate.name === name);
    const results = await inChild(new URL('contenders.ts', import.meta.url), 'runContender', contender, RUN);
    columns.push({ name, results });
  }
  const { results } = columns[0];
  const requests = sum(results, 'requests').toLocaleString('en-US');
  const bottom = TOP + results.length * ROW;
  const [width, height] = [LEFT + columns.length * COLUMN, bottom + 28];
  const legend = Object.values(HARMS).map(([colour, label], index) => {
    const x = LEFT + [0, 80, 320][index];
    return `<rect x="${x}" y="${bottom + 4}" width="10" height="10" fill="${colour}"/>${text(x + 15, bottom + 13, label)}`;
  });
  const title = `One run of the outage drill: ${requests} requests. A strip is ten minutes, and a tick is a harmed request.`;
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" fill="#1f2328">`,
    `<title>${title}</title><rect width="${width}" height="${height}" fill="#fff"/>`,
    text(12, 22, title, 'font-size="14"'),
    ...results.map(({ scenario }, row) => text(12, TOP + row * ROW + 13, scenario)),
    ...columns.flatMap(column),
    ...legend,
    '</svg>\n',
  ];
  await writeFile(FILE, svg.join('\n'));
  console.log('\nDrew docs/images/drill.svg');
}
