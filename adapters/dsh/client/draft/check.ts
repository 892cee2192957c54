import { ConfigError, type ConfigProblem, parseConfig } from '../../../../src/config/index.ts';
import type { Config } from '../../../../src/config/types.ts';
import { FallchainError } from '../../../../src/errors.ts';
import { assertRunsOnDsh } from '../../config.ts';
import { DSH_RULES, tailFault } from '../../rules.ts';
import { chainsIn } from './chains.ts';
import type { Section } from './tree.ts';

export interface Finding extends ConfigProblem {
  blocksSave: boolean;
}

const NO_TAIL = 'must end in one exact deepseek-official model';

/** A file may hold a list that cannot answer, but the card will not write one. */
const isOutage = ({ message }: ConfigProblem): boolean => message.endsWith('calls to it fail');

const inSection = ({ path, message }: ConfigProblem, blocksSave: boolean): Finding => ({
  path: path.slice(1),
  message,
  blocksSave,
});

/** What the plugin refuses beyond the schema, such as a route's own endpoint. */
function refusalsOf(config: Config): Finding[] {
  try {
    assertRunsOnDsh(config);
    return [];
  } catch (error) {
    if (!FallchainError.isInstance(error)) throw error;
    return [{ path: [], message: error.message, blocksSave: true }];
  }
}

/** What the shared schema and the rule of the official tail say about a draft. */
export function checkDraft(section: Section): Finding[] {
  const warnings: Finding[] = [];
  // The parsed config has its warnings only as lines of text, and this hook sees them with their paths.
  const place = (warning: ConfigProblem): ConfigProblem => {
    warnings.push(inSection(warning, isOutage(warning) || warning.tolerated !== undefined));
    return warning;
  };
  try {
    const config = parseConfig({ fallbacks: section }, { host: DSH_RULES, source: { file: '', place } });
    const { chains, policy } = config;
    const places = chainsIn(section);
    const tails = chains
      .filter((chain) => tailFault(chain, policy))
      .map((chain) => places.find(({ id }) => id === chain.id)?.entries ?? ['chains'])
      .map((path) => ({ path, message: NO_TAIL, blocksSave: true }));
    return [...refusalsOf(config), ...tails, ...warnings];
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return error.problems.map((problem) => inSection(problem, true));
  }
}
