import { cpus } from 'node:os';
import { Argument, Option, program } from 'commander';
import { drill } from './drill/index.ts';
import { picture } from './drill/picture.ts';
import { fleet } from './fleet.ts';
import { history } from './history.ts';
import { imports } from './imports.ts';
import { memory } from './memory.ts';
import { overhead } from './overhead/index.ts';
import { parsers } from './parsers.ts';
import { soak } from './soak.ts';

const HOSTS = ['ai-sdk', 'langchain', 'openai', 'dsh'];
const SECTIONS = { drill, picture, overhead, history, imports, memory, parsers, fleet, soak };

program
  .name('npm run bench --')
  .addArgument(new Argument('[sections...]', 'all by default').choices(Object.keys(SECTIONS)))
  .addOption(new Option('--hosts <hosts...>').choices(HOSTS).default(HOSTS))
  .option('--rates <rates...>', 'requests a second in the drill', ['0.1', '1', '20'])
  .option('--runs <count>', 'seeds for each rate of the drill', Number)
  .action(async (sections, options) => {
    console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
    for (const section of sections.length ? sections : Object.keys(SECTIONS)) {
      await SECTIONS[section]({ ...options, rates: options.rates.map(Number) });
    }
  });

await program.parseAsync();
