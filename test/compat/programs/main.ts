import { outcomeOf } from './calls.ts';

const [host, calls = '[]'] = process.argv.slice(2);
const { driver } = await import(`./${host}.ts`);
const outcomes = [];
for (const call of JSON.parse(calls)) outcomes.push(await outcomeOf(driver, call));
console.log(JSON.stringify(outcomes));
