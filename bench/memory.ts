import { heapBytes, heapBytesNow } from './support/heap.ts';
import { inChild } from './support/in-child.ts';
import { printTable, rounded } from './support/table.ts';

const OPEN_STREAMS = 200;
/** Instant streams advance together, one microtask at a time; after this many, all are open and none is done. */
const TICKS_TO_MID_STREAM = 1_000;

async function bytesMidStream(call) {
  await call();
  const before = await heapBytes();
  const calls = Array.from({ length: OPEN_STREAMS }, call);
  for (let tick = 0; tick < TICKS_TO_MID_STREAM; tick++) await undefined;
  const bytes = (heapBytesNow() - before) / OPEN_STREAMS;
  await Promise.all(calls);
  return bytes;
}

export async function perStream(host) {
  const { subjects } = await import(`./overhead/${host}.ts`);
  const { bare, fallchain, dispose } = await subjects({ chunks: 2000, messages: 1, chainLength: 2 });
  const bytes = { bare: await bytesMidStream(bare), fallchain: await bytesMidStream(fallchain) };
  await dispose?.();
  return bytes;
}

/** Heap growth after each of `checkpoints` tenants have made one call, with the primary up or down. */
export async function perScope(checkpoints, primaryIsDown) {
  const { createFallbacks } = await import('fallchain');
  const { fallbackChains } = await import('fallchain/ai-sdk');
  const { instantModel } = await import('./overhead/ai-sdk.ts');
  const refusal = { status: 401 };
  const dead = (id) => ({ ...instantModel(id, 0), doGenerate: () => Promise.reject(refusal) });
  const well = (id) => instantModel(id, 0);
  const fallbacks = createFallbacks({ chains: [{ id: 'Auto', entries: ['a/one', 'b/two'] }], logger: {} });
  const model = fallbackChains(fallbacks, { a: primaryIsDown ? dead : well, b: well })('Auto');
  const before = await heapBytes();
  const growth = [];
  let tenant = 0;
  for (const checkpoint of checkpoints) {
    for (; tenant < checkpoint; tenant++) {
      await model.doGenerate({ prompt: [], providerOptions: { fallchain: { scope: `tenant-${tenant}` } } });
    }
    growth.push((await heapBytes()) - before);
  }
  return { growth, benched: fallbacks.status().length };
}

export async function memory({ hosts }) {
  const streams = [];
  for (const host of hosts) {
    const { bare, fallchain } = await inChild(import.meta.url, 'perStream', host);
    streams.push({ Host: host, Bare: rounded(bare / 1e3), 'Through fallchain': rounded(fallchain / 1e3) });
  }
  printTable('kB of heap for each open stream', streams);

  const scopes = [];
  for (const down of [false, true]) {
    // The cache is fullest just before a multiple of its generation's size.
    const { growth } = await inChild(import.meta.url, 'perScope', [20_000, 999_999], down);
    scopes.push({
      Primary: down ? 'benched in every scope' : 'healthy',
      'Bytes a scope, over 20,000': rounded(growth[0] / 20_000, 0),
      'MB after a million scopes': rounded(growth[1] / 1e6),
    });
  }
  printTable('Heap for scopes', scopes);
}
