import { constants } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
// Named imports of zstd would stop every command on a Node before 22.15.
import zlib from 'node:zlib';

const MAX_LOG_BYTES = 500 * 2 ** 20;
const ROWS_PER_FRAME = 1000;

export const hasZstd = 'zstdDecompressSync' in zlib;

const isCompressed = (extension: string): boolean => extension.endsWith('.zstd');

function assertFits(size: number): void {
  if (size > MAX_LOG_BYTES) throw new Error('The log holds more than 500 MiB.');
}

export async function readBytes(path: string): Promise<Buffer> {
  assertFits((await lstat(path)).size);
  return readFile(path, { flag: constants.O_RDONLY | constants.O_NOFOLLOW });
}

/** Node decodes one frame a call. A last frame that a crash cut short gives what it holds, as it does in dsh. */
function decompress(bytes: Buffer): Buffer {
  const parts: Buffer[] = [];
  let size = 0;
  for (let offset = 0; offset < bytes.length; ) {
    const options = { info: true, finishFlush: zlib.constants.ZSTD_e_flush, maxOutputLength: MAX_LOG_BYTES };
    const { buffer, engine } = zlib.zstdDecompressSync(bytes.subarray(offset), options) as unknown as {
      buffer: Buffer;
      engine: { bytesWritten: number };
    };
    // A copy, since a small frame's output is a view of a far larger buffer.
    parts.push(Buffer.from(buffer));
    size += buffer.length;
    assertFits(size);
    offset += engine.bytesWritten;
  }
  return Buffer.concat(parts);
}

/** The header and then each row. What follows the last line break was never a whole row. */
export function decodeLog(bytes: Buffer, extension: string): unknown[] {
  const plain = isCompressed(extension) ? decompress(bytes) : bytes;
  const lines = plain.toString('utf8').split('\n').slice(0, -1);
  if (lines.length === 0) throw new Error('The log has no header.');
  return lines.map((line, index) => {
    try {
      return JSON.parse(line);
    } catch {
      // The parser's own message would quote the conversation.
      throw new Error(`Line ${index + 1} is not JSON.`);
    }
  });
}

/** dsh lists sessions by their first frame, which must hold the header alone. */
export function encodeLog(header: object, rows: readonly object[], extension: string): Buffer {
  const batches = [[header]];
  for (let at = 0; at < rows.length; at += ROWS_PER_FRAME) batches.push(rows.slice(at, at + ROWS_PER_FRAME));
  const params = { [zlib.constants.ZSTD_c_checksumFlag]: 1 };
  return Buffer.concat(
    batches.map((batch) => {
      const text = Buffer.from(batch.map((row) => `${JSON.stringify(row)}\n`).join(''));
      return isCompressed(extension) ? zlib.zstdCompressSync(text, { params }) : text;
    }),
  );
}
