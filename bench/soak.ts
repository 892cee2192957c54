import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { heapBytes } from './support/heap.ts';
import { inChild } from './support/in-child.ts';
import { printTable, rounded } from './support/table.ts';

const WAVES = 5;

async function stateOf(provider) {
  provider.postMessage('state');
  const [state] = await once(provider, 'message');
  return state;
}

/** Streams `requests` through one host over loopback sockets, and samples heap and sockets after each wave. */
export async function soakHost(host, { requests, atOnce, stallLimitMs }) {
  const counts = { whole: 0, garbled: 0, unhandledRejections: 0 };
  process.on('unhandledRejection', () => counts.unhandledRejections++);
  const workerData = { stalls: stallLimitMs !== undefined };
  const provider = new Worker(new URL('soak-provider.ts', import.meta.url), { workerData });
  const { fallchain } = await import(`./drill/${host}.ts`);
  const client = fallchain()({ url: (await stateOf(provider)).url, stallLimitMs });
  const failed = [];
  const samples = [];
  let sent = 0;
  for (let wave = 1; wave <= WAVES; wave++) {
    const work = async () => {
      while (sent < (requests * wave) / WAVES) {
        const index = sent++;
        const text = await client.ask(`request ${index}`).catch(() => undefined);
        if (text === undefined) failed.push(index);
        else counts[text === `Answer to ${index}.` ? 'whole' : 'garbled']++;
      }
    };
    await Promise.all(Array.from({ length: atOnce }, work));
    samples.push({ heap: await heapBytes(), sockets: (await stateOf(provider)).openConnections });
  }
  const { calls: providerCalls, openResponses: leftOpen, cutRequests } = await stateOf(provider);
  await provider.terminate();
  const cutAndReported = failed.filter((index) => cutRequests.has(index)).length;
  const lost = failed.length - cutAndReported;
  return { ...counts, cutAndReported, lost, providerCalls, leftOpen, samples };
}

export async function soak({ hosts }) {
  const load = { requests: 100_000, atOnce: 500, stallLimitMs: 10_000 };
  const rows = [];
  for (const host of hosts.filter((host) => host !== 'dsh')) {
    const result = await inChild(import.meta.url, 'soakHost', host, load);
    rows.push({
      Host: host,
      'Provider calls': result.providerCalls,
      Whole: result.whole,
      'Cut after output, and reported': result.cutAndReported,
      Lost: result.lost,
      'Doubled or spliced': result.garbled,
      'Unhandled rejections': result.unhandledRejections,
      'Responses left open': result.leftOpen,
      'Heap after each fifth, MB': result.samples.map(({ heap }) => rounded(heap / 1e6, 0)).join(', '),
      'Open sockets': result.samples.map(({ sockets }) => sockets).join(', '),
    });
  }
  printTable('Soak: 100,000 streams over loopback, 500 at once', rows);
}
