import type { Config } from '../../src/config/types.ts';
import { type Block, counted, remark, type Span, styled } from '../output.ts';
import { targetsOf } from './targets.ts';
import { type Verdict, verdictOn } from './verdict.ts';

/** Few enough that the check does not itself cause a rate limit. */
const AT_ONCE = 4;
const COLOURS = { ok: 'green', dead: 'red', skipped: 'yellow' } as const;

const resultSpan = ({ result }: Verdict): Span => styled(COLOURS[result], result);

export async function checkRoutes(
  config: Config,
  timeoutMs: number,
  showsProgress: boolean,
): Promise<Verdict[]> {
  const targets = targetsOf(config);
  const verdicts: Verdict[] = [];
  const queue = targets.entries();
  let done = 0;
  if (showsProgress) remark(`Trying ${counted(targets.length, 'route')}…`);
  const work = async (): Promise<void> => {
    for (const [index, entry] of queue) {
      const verdict = await verdictOn(entry, timeoutMs);
      verdicts[index] = verdict;
      if (showsProgress) remark([`[${++done}/${targets.length}] ${verdict.route} `, resultSpan(verdict)]);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return verdicts;
}

function rowOf(verdict: Verdict, index: number): Span[] {
  const { route, host = '', keyEnv = '', code = '', status, latencyMs } = verdict;
  const latency = latencyMs === undefined ? '' : `${latencyMs} ms`;
  return [
    `${index + 1}`,
    route,
    host,
    keyEnv,
    resultSpan(verdict),
    status ? `${code} ${status}` : code,
    latency,
  ];
}

export function liveBlocks(verdicts: readonly Verdict[]): Block[] {
  const counts = Object.keys(COLOURS).map((result) => verdicts.filter((one) => one.result === result).length);
  const [ok, dead, skipped] = counts;
  const table = {
    head: ['#', 'Route', 'Host', 'Key', 'Result', 'Code', 'Latency'],
    rows: verdicts.map(rowOf),
  };
  return [
    ...(verdicts.length > 0 ? [table] : []),
    ...verdicts.flatMap(({ route, detail }, index) => (detail ? `${index + 1}. ${route}: ${detail}` : [])),
    ok || dead
      ? styled(dead ? 'red' : 'green', `${ok} ok, ${dead} dead, ${skipped} skipped.`)
      : styled('red', 'No route could be tried. Give their endpoints under "providers".'),
  ];
}
