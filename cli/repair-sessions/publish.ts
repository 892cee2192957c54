import { randomUUID } from 'node:crypto';
import { link, lstat, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { TEMPORARY_PREFIX } from './find-logs.ts';
import { readBytes } from './log-file.ts';

export interface Publication {
  source: string;
  /** What the source held when it was read. */
  original: Buffer;
  target: string;
  bytes: Buffer;
  /** Checks the bytes that were read back from the disk, and throws to reject them. */
  verify(written: Buffer): void;
}

/** Adds the target beside the source, whole or not at all. The source is only ever read. */
export async function publish({ source, original, target, bytes, verify }: Publication): Promise<void> {
  const temporary = join(dirname(target), `${TEMPORARY_PREFIX}${randomUUID()}.tmp`);
  async function assertUnchanged(): Promise<void> {
    if (!original.equals(await readBytes(source)))
      throw new Error('The log changed meanwhile. Stop dsh first.');
  }
  try {
    const { mode } = await lstat(source);
    // The owner must be able to write, since dsh appends to the new generation.
    await writeFile(temporary, bytes, { flag: 'wx', mode: (mode & 0o666) | 0o600, flush: true });
    verify(await readBytes(temporary));
    await assertUnchanged();
    // Unlike a rename, a link fails if the name is taken.
    await link(temporary, target);
    await assertUnchanged().catch(async (error) => {
      // The new generation would hide the rows that were just added.
      await rm(target);
      throw error;
    });
  } finally {
    await rm(temporary, { force: true });
  }
}
