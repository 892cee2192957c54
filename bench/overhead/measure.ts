import { median } from '../support/table.ts';

const WARM_UP_MS = 400;
const BATCH_MS = 12;
const ROUNDS = 61;

async function microsecondsEach(call, count) {
  const start = performance.now();
  for (let done = 0; done < count; done++) await call();
  return ((performance.now() - start) * 1000) / count;
}

async function batchSizeAfterWarmUp(call) {
  const until = performance.now() + WARM_UP_MS;
  let each;
  do each = await microsecondsEach(call, 5);
  while (performance.now() < until);
  return Math.ceil((BATCH_MS * 1000) / each);
}

/** Microseconds a call: `bare` in all, and what each other subject adds to it. Subjects take turns, so drift cancels. */
export async function measure(host, shape) {
  const module = await import(`./${host}.ts`);
  const { dispose, ...subjects } = await module.subjects(shape);
  const names = Object.keys(subjects);
  const sizes = {};
  for (const name of names) sizes[name] = await batchSizeAfterWarmUp(subjects[name]);
  const rounds = [];
  while (rounds.length < ROUNDS) {
    const round = {};
    for (const name of names) round[name] = await microsecondsEach(subjects[name], sizes[name]);
    rounds.push(round);
  }
  await dispose?.();
  const added = (name) => median(rounds.map((round) => round[name] - (name === 'bare' ? 0 : round.bare)));
  return Object.fromEntries(names.map((name) => [name, added(name)]));
}
