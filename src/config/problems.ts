import { FallchainError } from '../errors.ts';

export type Path = (string | number)[];

export interface ConfigProblem {
  /** Where in the input, as the user wrote it. */
  path: Path;
  message: string;
  line?: number;
  /** What was done about a slip that was passed over, such as `entry skipped`. */
  tolerated?: string;
}

/** What reading a config turns up. Any problem refuses it. */
export interface Findings {
  problems: ConfigProblem[];
  warnings: ConfigProblem[];
}

const MAX_LISTED = 20;

/** A slip such as `{api_key:sk-1}` makes a secret part of a key, so only what looks like a name is shown. */
function showableKey(key: string): string {
  const name = /^[\p{L}\p{N}_$.<-]*/u.exec(key)?.[0] ?? '';
  if (name.length > 32) return `${name.slice(0, 3)}…`;
  return name === key ? key : `${name}…`;
}

function describeProblem({ path, message, tolerated }: ConfigProblem): string {
  const text = tolerated ? `${message} (${tolerated})` : message;
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${showableKey(step)}`));
  return path.length === 0 ? text : `${steps.join('').replace(/^\./, '')}: ${text}`;
}

/** One line for each problem, up to a number that a person would read. */
export function listProblems(problems: readonly ConfigProblem[], file?: string): string[] {
  const lines = problems.slice(0, MAX_LISTED).map((problem) => {
    const place = [file, problem.line].filter((part) => part !== undefined).join(':');
    return (place && `${place}: `) + describeProblem(problem);
  });
  return problems.length > MAX_LISTED ? [...lines, `and ${problems.length - MAX_LISTED} more`] : lines;
}

/** A config that was refused. It never quotes a key or a URL. */
export class ConfigError extends FallchainError {
  override readonly name: string = 'ConfigError';
  readonly problems: ConfigProblem[];
  readonly file: string | undefined;

  constructor(problems: ConfigProblem[], options: ErrorOptions & { file?: string } = {}) {
    const lines = listProblems(problems, options.file);
    super(
      'INVALID_CONFIG',
      ['Invalid fallchain config:', ...lines].join(lines.length > 1 ? '\n  ' : ' '),
      options,
    );
    this.problems = problems.map((problem) => ({
      ...problem,
      path: problem.path.map((step) => (typeof step === 'string' ? showableKey(step) : step)),
    }));
    this.file = options.file;
  }
}
