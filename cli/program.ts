import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_PREFIX, LONGEST_BENCH_MS } from '../integrations/redis/format.ts';
import { milliseconds } from '../src/config/schema/values.ts';
import { check } from './check.ts';
import { explain } from './explain/index.ts';
import { drain, reset, status } from './fleet/index.ts';
import { init } from './init.ts';
import { print, type Report } from './output.ts';
import { repairSessions } from './repair-sessions/index.ts';

const DEFAULT_FILE = 'fallbacks.yaml';
const LONGEST_TIMEOUT_SECONDS = 3_600;

const EXIT_CODES = `
Exit codes:
  0  all is well
  1  the config is refused, or a check failed
  2  the command could not run`;

function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= LONGEST_TIMEOUT_SECONDS) return value;
  throw new InvalidArgumentError(`Give a number of seconds above 0, up to ${LONGEST_TIMEOUT_SECONDS}.`);
}

/** A bare number is refused, since a file would read it as milliseconds and `--timeout` as seconds. */
function duration(text: string): number {
  const ms = /[a-z]$/.test(text) ? (milliseconds.safeParse(text).data ?? 0) : 0;
  if (ms > 0 && ms <= LONGEST_BENCH_MS) return ms;
  throw new InvalidArgumentError('Give a time such as 90s, 30m or 2h, up to a year.');
}

/** An unset shell variable must not widen a command to every tenant, or drop a pin. */
function nonBlank(text: string): string {
  if (text.trim() !== '') return text;
  throw new InvalidArgumentError('It must not be blank.');
}

/** Commander passes the arguments, then the options, then the command. */
const printing =
  <Args extends unknown[]>(run: (...args: Args) => Promise<Report>) =>
  async (...args: Args): Promise<void> =>
    print(await run(...args), (args.at(-1) as Command).opts().json === true);

export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('fallchain/package.json');
  const program = new Command('fallchain')
    .description('Checks and explains fallback chains, and shows what a fleet has benched.')
    .version(version)
    .addHelpText('after', EXIT_CODES)
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  const command = (name: string, description: string): Command =>
    program.command(name).description(description).option('--json', 'print JSON');
  const onFile = (name: string, description: string): Command =>
    command(name, description).argument('[file]', 'the config file', DEFAULT_FILE);
  const host = new Option('--host <host>', 'whose defaults apply')
    .choices(['library', 'dsh'])
    .default('library');
  const onFleet = (name: string, description: string): Command =>
    command(name, description)
      .addOption(
        new Option('--redis <url>', "the fleet's Redis or Valkey")
          .env('FALLCHAIN_REDIS_URL')
          .makeOptionMandatory(),
      )
      .addOption(
        new Option('--sentinel <url>', "a sentinel; the host in --redis is then the master's name").env(
          'FALLCHAIN_SENTINEL_URL',
        ),
      )
      .option('--prefix <prefix>', "the store's prefix", nonBlank, DEFAULT_PREFIX)
      .option('--timeout <seconds>', 'how long to wait for Redis', seconds, 10);
  const onBenches = (name: string, description: string): Command =>
    onFleet(name, description)
      .option('--scope <tenant>', 'this tenant only, by name or by the hash that status shows', nonBlank)
      .option('--route <provider/model>', 'this route only', nonBlank);

  onFile('init', 'write a starter config file').action(printing(init));
  onFile('check', 'validate a config file')
    .addOption(host)
    .option('--strict', 'fail on warnings, and on routes that --live cannot try')
    .option('--live', 'send one tiny request to each route')
    .option('--timeout <seconds>', 'how long to wait for each route', seconds, 30)
    .action(printing(check));
  onFile('explain', 'show the routes that a request or a child gets, and why')
    .addOption(host)
    .option('--chain <id>', 'the chain (default: Auto, or else the first)', nonBlank)
    .option('--at <time>', 'such as 23:30, 2030-01-07T23:30 or 2030-01-07T23:30+01:00 (default: now)')
    .option('--child', 'explain a subagent of that chain')
    .option('--role <id>', 'a subagent with this role', nonBlank)
    .option('--pin <route>', 'a subagent pinned to provider/model, provider/ or model', nonBlank)
    .action(printing(explain));
  onBenches('status', 'show what the fleet has benched or drained').action(printing(status));
  onBenches('reset', 'clear what the fleet has benched or drained').action(printing(reset));
  onFleet('drain', 'make a route the last resort on every instance')
    .argument('<route>', 'provider/model, or provider/model#id')
    .argument('[file]', 'the config file that has the route', DEFAULT_FILE)
    .addOption(new Option('--for <time>', 'such as 30m').argParser(duration).default(duration('1h'), '1h'))
    .option('--force', 'read no config file, for chains that are written in code')
    .action(printing(drain));
  command('repair-sessions', 'find session logs that dsh refuses to open, and mend them')
    .option('--apply', 'write a mended copy beside each; stop dsh first')
    .option('--root <folder>', 'where the sessions are (default: $DSH_HOME/sessions)', nonBlank)
    .option('--catalog <path>', "dsh's folder, or its format catalog (default: of the dsh on PATH)", nonBlank)
    .action(printing(repairSessions));
  return program;
}
