import { cpus } from 'node:os';
import { Argument, InvalidArgumentError, Option, program } from 'commander';
import { drill } from './drill/index.ts';
import { fleet } from './fleet.ts';
import { history } from './history.ts';
import { imports } from './imports.ts';
import { memory } from './memory.ts';
import { overhead } from './overhead/index.ts';
import { parsers } from './parsers.ts';
import { pools } from './pools.ts';
import { soak } from './soak.ts';
import { storm } from './storm/index.ts';
import { picture } from './storm/picture.ts';
import { SCENARIOS } from './storm/scenarios.ts';

const HOSTS = ['ai-sdk', 'langchain', 'openai', 'dsh'];
const SECTIONS = { storm, drill, picture, pools, overhead, history, imports, memory, parsers, fleet, soak };
const DEFAULT_RATES = [0.1, 1, 20];
const DEFAULT_RUNS = 3;

function positive(text) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

function whole(text) {
  if (!Number.isInteger(positive(text))) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const listOf =
  (parse) =>
  (text, list = []) => [...list, parse(text)];

/** What the flags select, as the storm and the drill ask for it. */
function selection({ hosts, alone, rates = DEFAULT_RATES, seeds, runs }) {
  return {
    rates,
    chosen: ({ host, ours }) => hosts.includes(host) && (ours || !alone),
    seedsFor: (usualRuns = DEFAULT_RUNS) =>
      seeds ?? Array.from({ length: runs ?? usualRuns }, (_, run) => run + 1),
  };
}

program
  .name('npm run bench --')
  .addArgument(new Argument('[sections...]', 'all by default').choices(Object.keys(SECTIONS)))
  .addOption(new Option('--hosts <hosts...>').choices(HOSTS).default(HOSTS))
  .option('--rates <rates...>', `requests a second (default: ${DEFAULT_RATES.join(' ')})`, listOf(positive))
  .option('--seeds <seeds...>', 'the seeds to run at each rate', listOf(whole))
  .addOption(new Option('--runs <count>', 'run seeds 1 to count').argParser(whole).conflicts('seeds'))
  .option('--alone', 'run fallchain without its peers')
  .addOption(new Option('--scenarios <ids...>', 'of the storm').choices(SCENARIOS.map(({ id }) => id)))
  .option('--chat-timeouts <seconds...>', "the peers' time-outs to try in the storm's chat", listOf(positive))
  .action(async (sections, options) => {
    console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
    for (const section of sections.length ? sections : Object.keys(SECTIONS)) {
      await SECTIONS[section]({ ...options, ...selection(options) });
    }
  });

await program.parseAsync();
