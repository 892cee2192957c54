import { writeFile } from 'node:fs/promises';
import { RUN_MS } from '../support/simulate.ts';
import { sum } from '../support/table.ts';
import { atBestSetting, CONTENDERS, resultsByName } from './contenders.ts';
import { SCENARIOS } from './scenarios.ts';

const FILE = new URL('../../docs/images/storm.svg', import.meta.url);
const HARMS = {
  failed: ['#cf222e', 'no whole answer'],
  late: ['#e08600', 'late'],
  lesser: ['#0969da', 'from a lower model than need be'],
};
const [LEFT, TOP, STRIP, COLUMN, ROW] = [160, 78, 170, 182, 24];

const text = (x, y, content, attributes = '') => `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;

function strip(x, y, timeline) {
  const marks = Object.entries(HARMS).map(([harm, [colour]]) => {
    const ticks = timeline
      .filter((request) => request.harm === harm)
      .map(({ at }) => `M${(x + Math.min(at / RUN_MS, 1) * STRIP).toFixed(1)} ${y}v18`);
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
    ...SCENARIOS.map(({ id }, row) =>
      strip(x, TOP + row * ROW, results.find((result) => result.id === id).timeline),
    ),
  ];
}

/** Draws one run of the storm for the README: a strip for each scenario, and a tick for each harmed request. */
export async function picture() {
  const shown = CONTENDERS.filter(({ ours, host }) => !ours || host === 'ai-sdk');
  const byName = await resultsByName(shown, [1], { rate: 1, timeline: true });
  const columns = Array.from(byName, ([name, results]) => ({ name, results: atBestSetting(results) }));
  const { results } = columns[0];
  const requests = sum(results, 'requests').toLocaleString('en-US');
  const bottom = TOP + results.length * ROW;
  const [width, height] = [LEFT + columns.length * COLUMN, bottom + 28];
  const legend = Object.values(HARMS).map(([colour, label], index) => {
    const x = LEFT + [0, 130, 190][index];
    return `<rect x="${x}" y="${bottom + 4}" width="10" height="10" fill="${colour}"/>${text(x + 15, bottom + 13, label)}`;
  });
  const title = `One run of the storm: ${requests} requests. A strip is ten minutes, and a tick is a harmed request.`;
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" fill="#1f2328">`,
    `<title>${title}</title><rect width="${width}" height="${height}" fill="#fff"/>`,
    text(12, 22, title, 'font-size="14"'),
    ...SCENARIOS.map(({ name }, row) => text(12, TOP + row * ROW + 13, name)),
    ...columns.flatMap(column),
    ...legend,
    '</svg>\n',
  ];
  await writeFile(FILE, svg.join('\n'));
  console.log('\nDrew docs/images/storm.svg');
}
