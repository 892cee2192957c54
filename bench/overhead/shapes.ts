import { createFallbacks } from 'fallchain';

/** `chunks: 0` is a plain call. */
export const SHAPES = [
  { chunks: 0, messages: 1, chainLength: 2 },
  { chunks: 0, messages: 1, chainLength: 50 },
  { chunks: 0, messages: 1000, chainLength: 2 },
  { chunks: 10, messages: 1, chainLength: 2 },
  { chunks: 10, messages: 1000, chainLength: 50 },
  { chunks: 2000, messages: 1, chainLength: 2 },
];

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Roles alternate and end on the user's. */
export const roleAt = (index, count) => ((count - index) % 2 ? 'user' : 'assistant');

/** The chain `Auto` on the provider `instant`, with a preset and a custom slot to check on each call. */
export function slottedFallbacks(chainLength) {
  const entries = times(chainLength, (index) => `instant/model-${index}`);
  const timeSlots = [
    { kind: 'preset', preset: 'liang-peak', chain: entries },
    { kind: 'custom', name: 'night', start: '22:00', end: '02:00', chain: entries },
  ];
  return createFallbacks({ tz: 'Europe/Berlin', chains: [{ id: 'Auto', entries, timeSlots }], logger: {} });
}

export async function drain(chunks) {
  for await (const _ of await chunks);
}
