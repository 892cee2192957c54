import { chainsOf } from './chains.ts';
import { delegationOf } from './delegation.ts';
import type { HostRules } from './host-rules.ts';
import { locateSection } from './locate.ts';
import { policyOf, triggerCodeWarnings } from './policy.ts';
import { ConfigError, type ConfigProblem, type Findings, listProblems, type Path } from './problems.ts';
import { rolesOf } from './roles.ts';
import { configSchema, type WrittenConfig } from './schema/config.ts';
import { newReading, type Reading } from './schema/schema.ts';
import { withoutUndefined } from './schema/structure.ts';
import type { Config } from './types.ts';

export interface ParseOptions {
  host?: HostRules;
  /** Names the file and the lines in errors and warnings. */
  source?: { file: string; place(problem: ConfigProblem): ConfigProblem };
}

function warnOfRetiredKeys(
  { roles, roleAutoMatch, alwaysModeRetryCap }: WrittenConfig,
  { warnings }: Findings,
): void {
  const rules = Array.isArray(roles) ? undefined : roles?.rules;
  const byName = 'name the role on the dispatch or in an "**Execute as**: <id>" header';
  const retired = [
    rules !== undefined && [rules].flat().length > 0 && `roles.rules (${byName})`,
    roleAutoMatch !== undefined && `roleAutoMatch (${byName})`,
    alwaysModeRetryCap !== undefined && 'alwaysModeRetryCap (use retries and triggerCodes)',
  ].filter(Boolean);
  if (retired.length > 0) warnings.push({ path: [], message: `no longer used: ${retired.join('; ')}` });
}

function assemble(written: WrittenConfig, reading: Reading): Omit<Config, 'warnings'> {
  const { host } = reading;
  // A zone that was skipped as faulty must not give way to the host's.
  const tz = 'tz' in written ? written.tz : host.tz;
  if (written.enabled === false)
    reading.warnings.push({ path: ['enabled'], message: 'is false, so there are no chains' });
  const chains = written.enabled === false ? [] : chainsOf(written, tz, reading);
  for (const warning of triggerCodeWarnings(written.triggerCodes)) reading.warnings.push(warning);
  warnOfRetiredKeys(written, reading);
  return withoutUndefined({
    chains,
    roles: rolesOf(written, chains, reading),
    delegation: delegationOf(written.delegation, chains, reading),
    // Provider names come from users and models, so `constructor` must find nothing.
    providers: Object.assign(Object.create(null), written.providers),
    policy: policyOf(written, host),
    tz,
  });
}

/** A lone item is parsed as a list of one, whose index the input does not have. */
function pathAsWritten(path: Path, input: unknown): Path {
  let value = input;
  return path.filter((step) => {
    if (typeof step === 'number' && !Array.isArray(value)) return false;
    value = (value as Record<string | number, unknown> | undefined)?.[step];
    return true;
  });
}

/** Validates config keys, given at the top or under `fallbacks`, and fills in the host's defaults. */
export function parseConfig(input: unknown, { host, source }: ParseOptions = {}): Config {
  const placed = (problems: ConfigProblem[]): ConfigProblem[] =>
    source ? problems.map(source.place) : problems;
  const refusal = (problems: ConfigProblem[]): ConfigError =>
    new ConfigError(placed(problems), { file: source?.file });
  const outer = newReading(host);
  const { section, at } = locateSection(input, outer);
  const strays = outer.problems.length;
  const written = configSchema.read(section, at, outer);
  if (outer.problems.length > strays) throw refusal(outer.problems);
  const inner = newReading(host);
  const config = assemble(written, inner);
  const fromTop = (problem: ConfigProblem): ConfigProblem => ({
    ...problem,
    path: [...at, ...pathAsWritten(problem.path, section)],
  });
  const problems = [...outer.problems, ...inner.problems.map(fromTop)];
  if (problems.length > 0) throw refusal(problems);
  return {
    ...config,
    warnings: listProblems(placed([...outer.warnings, ...inner.warnings.map(fromTop)]), source?.file),
  };
}
