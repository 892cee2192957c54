import { answer, createMockProvider, type Scripts, startMockProvider } from 'fallchain/testing';
import { onTestFinished, vi } from 'vitest';
import { fakeClock, realClock } from './clock.ts';
import type { Call, HostDriver } from './driver.ts';

export const KEYS = {
  a: 'sk-planted-0aK3vQ9xLm27RtYw',
  b: 'sk-planted-1bH8nZ4cPd65UeXs',
  c: 'sk-planted-2cJ5mW7fGq31NoVz',
};

export interface RigOptions {
  /** The chain `Auto`. By default `a/A`, `b/B`, `c/C`. */
  entries?: unknown[];
  /** Policy keys, or any other part of the config. */
  config?: Record<string, unknown>;
  runtime?: Record<string, unknown>;
  /** Real sockets and real time, instead of the in-memory provider and the fake clock. */
  sockets?: boolean;
}

async function startProvider(scripts: Scripts, sockets: boolean) {
  if (sockets) {
    const server = await startMockProvider(scripts);
    onTestFinished(() => server.close());
    return server;
  }
  const mock = createMockProvider(scripts);
  vi.stubGlobal('fetch', mock.fetch);
  onTestFinished(() => void vi.unstubAllGlobals());
  return mock;
}

/** One host in front of one mock provider, torn down with the test. */
export async function startRig(
  driver: HostDriver,
  stream: boolean,
  scripts: Scripts,
  options: RigOptions = {},
) {
  const { entries = ['a/A', 'b/B', 'c/C'], sockets = false } = options;
  const clock = sockets ? realClock : fakeClock();
  const mock = await startProvider(scripts, sockets);
  const switches = [];
  const logs: { level: string; line: string }[] = [];
  const log = (level: string) => (line: string) => void logs.push({ level, line });
  const logger = { debug: log('debug'), info: log('info'), warn: log('warn'), error: log('error') };
  const client = await driver.build({
    config: { chains: [{ id: 'Auto', entries }], ...options.config },
    runtime: { logger, onSwitch: (event) => void switches.push(event), ...options.runtime },
    endpoints: Object.fromEntries(
      Object.entries(KEYS).map(([name, apiKey]) => [name, { url: `${mock.url}/${name}`, apiKey }]),
    ),
  });
  onTestFinished(async () => void (await client.dispose?.()));

  /** Starts a call without letting time pass. */
  const begin = (call: Partial<Call> = {}) =>
    client.call({ chain: 'Auto', stream, prompt: 'Hello', ...call });
  const status = () => client.fallbacks.status();
  return {
    ...clock,
    mock,
    switches,
    logs,
    begin,
    status,
    /** Makes a call. `tried` spells the models that were asked meanwhile, such as `AAB`. */
    async call(call?: Partial<Call>) {
      const [before, start] = [mock.count(), Date.now()];
      const outcome = await clock.settle(begin(call));
      const requests = mock.requests().slice(before);
      const tried = requests.map(({ model }) => model).join('');
      return { ...outcome, requests, tried, tookMs: Date.now() - start };
    },
    together: (count: number) => clock.settle(Promise.all(Array.from({ length: count }, () => begin()))),
    /** Gives the primary a history of quick answers, and then a script. */
    async warmUp(scripts: Scripts, calls = 30) {
      mock.script({ A: answer({ firstTokenMs: 200 }) });
      await clock.settle(Promise.all(Array.from({ length: calls }, () => begin())));
      mock.script(scripts);
    },
    /** Starts a call at each interval, without waiting for the one before. Each has a prompt of its own. */
    traffic(calls: number, everyMs: number, call: () => Partial<Call> = () => ({})) {
      const timed = async (at: number) => {
        await new Promise((resolve) => setTimeout(resolve, at * everyMs));
        const start = Date.now();
        return { ...(await begin({ prompt: `Call ${at}`, ...call() })), tookMs: Date.now() - start };
      };
      return clock.settle(Promise.all(Array.from({ length: calls }, (_, at) => timed(at))));
    },
    /** What a user sees at the default log level. */
    lines: () => logs.filter(({ level }) => level !== 'debug').map(({ line }) => line),
    /** How much longer a route is benched, or 0. */
    benchedMs(route: string): number {
      const until = status().find((entry) => entry.route === route)?.until;
      return until === undefined ? 0 : Math.max(0, Number(until) - Date.now());
    },
  };
}

export type Rig = Awaited<ReturnType<typeof startRig>>;
