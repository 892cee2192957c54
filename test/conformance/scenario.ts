import type { Scripts, WireName } from 'fallchain/testing';
import { expect } from 'vitest';
import type { Outcome } from './driver.ts';
import type { Rig, RigOptions } from './rig.ts';

export type Mode = 'plain' | 'streamed';

type Start = (scripts?: Scripts, options?: RigOptions) => Promise<Rig>;
type Run = (start: Start) => Promise<void>;

export interface Scenario {
  modes: Mode[];
  run: Run;
  /** The one wire on which the scenario can arise. */
  wire?: WireName;
}

/** Scenarios by title. */
export type Group = Record<string, Scenario>;

export const both = (run: Run): Scenario => ({ modes: ['plain', 'streamed'], run });
export const streamed = (run: Run): Scenario => ({ modes: ['streamed'], run });

/** The same scenario for each named case. */
export function each<T>(cases: Record<string, T>, title: string, make: (value: T) => Scenario): Group {
  return Object.fromEntries(
    Object.entries(cases).map(([name, value]) => [title.replace('%s', name), make(value)]),
  );
}

/** The caller got that model's whole default answer and nothing else, after these requests. */
export function expectAnswer(outcome: Outcome & { tried?: string }, model: string, tried?: string): void {
  expect({ error: outcome.error?.message, text: outcome.text, tried: tried && outcome.tried }).toEqual({
    error: undefined,
    text: `Answer from ${model}.`,
    tried,
  });
}

/** How many of the outcomes are that model's default answer. */
export const answersFrom = (model: string, outcomes: readonly Outcome[]): number =>
  outcomes.filter(({ text, error }) => !error && text === `Answer from ${model}.`).length;

/** Each attempt as `route` or `route CODE`. */
export function trail({ attempts }: Outcome): string[] {
  return attempts.map(({ route, code }) => (code ? `${route} ${code}` : route));
}
