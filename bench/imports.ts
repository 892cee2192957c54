import { inChild } from './support/in-child.ts';
import { median, printTable, rounded } from './support/table.ts';

const ROUNDS = 7;
const HOSTS_OF_ENTRY = {
  fallchain: [],
  'fallchain/node': [],
  'fallchain/ai-sdk': ['ai'],
  'fallchain/langchain': ['@langchain/core/language_models/chat_models'],
  'fallchain/openai': ['openai'],
  'fallchain/dsh': ['@deepseek-ai/dsh-llm', '@deepseek-ai/dsh-agent'],
  'fallchain/redis': ['redis'],
  'fallchain/otel': ['@opentelemetry/api'],
  'fallchain/testing': [],
};

export async function timeImports(...groups) {
  const times = [];
  for (const specifiers of groups) {
    const start = performance.now();
    for (const specifier of specifiers) await import(specifier);
    times.push(performance.now() - start);
  }
  return times;
}

export async function imports() {
  const rows = [];
  for (const [entry, hosts] of Object.entries(HOSTS_OF_ENTRY)) {
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await inChild(import.meta.url, 'timeImports', hosts, [entry]));
    const [host, own] = [0, 1].map((group) => rounded(median(rounds.map((times) => times[group])), 0));
    rows.push({ Entry: `\`${entry}\``, 'Its host': hosts.length ? host : '', 'The entry, on top': own });
  }
  printTable('Import time in ms', rows);
}
