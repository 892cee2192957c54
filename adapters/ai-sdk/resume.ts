import type { AttemptRecord } from '../../src/index.ts';
import type { Resumer } from '../../src/internal.ts';
import type { FinishPart, Member, Part } from './types.ts';

type Usage = FinishPart['usage'];

/** Marks the place among the parts where another attempt takes over. The caller never sees it. */
interface Resumed {
  readonly type: 'resumed';
  readonly continuesText: boolean;
}

export type Chunk = Part | Resumed;

export const RESUMER: Resumer<Member, Chunk> = {
  textOf: (chunk) => (chunk.type === 'text-delta' ? chunk.delta : ''),
  withText: (chunk, delta) => ({ ...chunk, delta }) as Chunk,
  splice(_broken, { continuation }) {
    const continuesText = continuation !== undefined;
    let hasBegun = false;
    let hasOutput = false;
    return (chunk) => {
      const chunks: Chunk[] = hasBegun ? [] : [{ type: 'resumed', continuesText }];
      hasBegun = true;
      hasOutput ||= chunk.type.endsWith('-delta');
      // The caller has had a preamble, and reasoning about the request to go on is no part of its answer.
      const isPreamble = chunk.type === 'stream-start' || (chunk.type === 'custom' && !hasOutput);
      if (!isPreamble && !(continuesText && chunk.type.startsWith('reasoning-'))) chunks.push(chunk);
      return chunks;
    };
  },
};

/** A resumed answer's usage: its last attempt's, with what the others are known to have used. */
export function usageOfAll(last: Usage, attempts: readonly AttemptRecord[]): Usage {
  const added = <Counts extends { total: number | undefined }>(
    counts: Counts,
    name: 'inputTokens' | 'outputTokens',
    plain: keyof Counts,
  ): Counts => {
    const total = attempts.reduce((sum, { usage }) => sum + (usage?.[name] ?? 0), 0);
    const extra = total - (counts?.total ?? 0);
    if (extra <= 0) return counts;
    const part = counts?.[plain];
    return { ...counts, total, [plain]: typeof part === 'number' ? part + extra : part };
  };
  return {
    ...last,
    inputTokens: added(last?.inputTokens, 'inputTokens', 'noCache'),
    outputTokens: added(last?.outputTokens, 'outputTokens', 'text'),
  };
}
