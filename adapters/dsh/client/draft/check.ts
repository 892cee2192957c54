import { ConfigError, type ConfigProblem, parseConfig } from '../../../../src/config/index.ts';
import type { Config } from '../../../../src/config/types.ts';
import { FallchainError } from '../../../../src/errors.ts';
import { assertRunsOnDsh } from '../../config.ts';
import { DSH_RULES, tailFault } from '../../rules.ts';
import { chainsIn, withChainsOn } from './chains.ts';
import { type Finding, fault } from './finding.ts';
import { listFindings } from './list-checks.ts';
import type { Section } from './tree.ts';

/** Warnings about what is harmless, or may be meant. */
const MAY_BE_MEANT = /^(unknown key|is ignored|no longer used|is empty, so no failure)/;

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

/** What the shared schema and the rule of the official tail say. */
function schemaFindings(section: Section): Finding[] {
  const warnings: Finding[] = [];
  // The parsed config has its warnings only as lines of text, and this hook sees them with their paths.
  const place = (warning: ConfigProblem): ConfigProblem => {
    warnings.push(inSection(warning, isOutage(warning)));
    return warning;
  };
  try {
    const config = parseConfig({ fallbacks: section }, { host: DSH_RULES, source: { file: '', place } });
    const { chains, policy } = config;
    const places = chainsIn(section);
    const tails = chains
      .filter((chain) => tailFault(chain, policy))
      .map((chain) => places.find(({ id }) => id === chain.id)?.entries ?? ['chains'])
      .map((path) => fault(path, 'problem.tail'));
    return [...refusalsOf(config), ...tails, ...warnings];
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return error.problems.map((problem) => inSection(problem, true));
  }
}

/** Chains that are turned off are checked too, so that turning them on brings no surprise. */
export const findingsIn = (section: Section): Finding[] => [
  ...schemaFindings(withChainsOn(section)),
  ...listFindings(section),
];

/**
 * The plugin passes over a slip with a warning, but the card writes none. So a warning blocks the save, unless
 * it is among those that the stored settings have. They are told apart without their paths, as items move.
 */
export function checkDraft(section: Section, stored: readonly Finding[] = []): Finding[] {
  const known = Map.groupBy(stored, ({ message }) => message);
  return findingsIn(section).map((finding) => {
    const isAllowed = known.get(finding.message)?.pop() !== undefined || MAY_BE_MEANT.test(finding.message);
    return isAllowed ? finding : { ...finding, blocksSave: true };
  });
}
