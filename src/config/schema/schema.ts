/**
 * Config values are read by these few parts and not by a schema library, because every inline chain reads
 * its options here, and loading such a library takes longer than loading all the rest.
 */
import type { HostRules } from '../host-rules.ts';
import { ConfigError, type Findings, type Path } from '../problems.ts';

export type JsonSchema = Record<string, unknown>;

/** One pass over one input. */
export interface Reading extends Findings {
  host: HostRules;
}

export const newReading = (host: HostRules = {}): Reading => ({ problems: [], warnings: [], host });

/** Records a problem at the value, or at `steps` below it. */
export type Refuse = (message: string, ...steps: Path) => never;

export function refuser(path: Path, { problems }: Findings): Refuse {
  return (message, ...steps) => void problems.push({ path: [...path, ...steps], message }) as never;
}

type Read<T> = (value: unknown, path: Path, reading: Reading) => T;

/** The rule for one value, and what schema.json says of it. */
export class Schema<T> {
  readonly json: JsonSchema;
  /** The result means nothing if a problem was recorded. */
  readonly read: Read<T>;

  constructor(json: JsonSchema, read: Read<T>) {
    this.json = json;
    this.read = read;
  }

  /** Throws a `ConfigError` whose paths start with `at`. */
  parse(value: unknown, at: Path = []): T {
    const reading = newReading();
    const data = this.read(value, at, reading);
    if (reading.problems.length > 0) throw new ConfigError(reading.problems);
    return data;
  }

  safeParse(value: unknown): { success: true; data: T } | { success: false; data?: undefined } {
    const reading = newReading();
    const data = this.read(value, [], reading);
    return reading.problems.length > 0 ? { success: false } : { success: true, data };
  }
}

export type Output<S> = S extends Schema<infer T> ? T : never;

/** A value with no parts. */
export function scalar<T>(json: JsonSchema, read: (value: unknown, refuse: Refuse) => T): Schema<T> {
  return new Schema(json, (value, path, reading) => read(value, refuser(path, reading)));
}

/** Turns a valid value into its final form, or refuses it. */
export function converted<T, Out>(
  schema: Schema<T>,
  convert: (value: T, refuse: Refuse, host: HostRules) => Out,
): Schema<Out> {
  return new Schema(schema.json, (written, path, reading) => {
    const before = reading.problems.length;
    const value = schema.read(written, path, reading);
    if (reading.problems.length > before) return undefined as never;
    return convert(value, refuser(path, reading), reading.host);
  });
}

/** Adds to what schema.json says. A `definition` names a part that is published once and referred to. */
export function noted<T>(schema: Schema<T>, notes: JsonSchema): Schema<T> {
  return new Schema({ ...schema.json, ...notes }, schema.read);
}

/** `first` reads the values that pass `test`, and `second` all others. */
export function either<A, B>(
  test: (value: unknown) => boolean,
  first: Schema<A>,
  second: Schema<B>,
): Schema<A | B> {
  return new Schema({ anyOf: [first.json, second.json] }, (value, path, reading) =>
    (test(value) ? first : second).read(value, path, reading),
  );
}

/** On a lenient host, a faulty value is left out with a warning that ends in `outcome`. */
export function skippable<T>(schema: Schema<T>, outcome: string): Schema<T | undefined> {
  return new Schema(schema.json, (written, path, reading) => {
    const before = reading.problems.length;
    const value = schema.read(written, path, reading);
    if (!reading.host.lenient || reading.problems.length === before) return value;
    for (const problem of reading.problems.splice(before)) tolerate(reading, problem, outcome);
    return undefined;
  });
}

/** A problem, or on a lenient host a warning that ends in `outcome`. */
export function tolerate(reading: Reading, slip: { path: Path; message: string }, outcome: string): void {
  if (!reading.host.lenient) reading.problems.push(slip);
  else reading.warnings.push({ ...slip, tolerated: outcome });
}
