import { setTimeout } from 'node:timers/promises';

export function heapBytesNow() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

/** The heap once finalizers and closing sockets have had their turn. */
export async function heapBytes() {
  globalThis.gc();
  await setTimeout(50);
  return heapBytesNow();
}
