import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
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

/** What an application needs for one chain. The openai client has named chains only. */
const IMPORTS_OF_CHAIN = {
  'AI SDK': "export { fallbackMiddleware } from 'fallchain/ai-sdk';",
  LangChain: "export { withFallbacks } from 'fallchain/langchain';",
  openai: "export { createFallbacks } from 'fallchain'; export { fallbackClient } from 'fallchain/openai';",
};

/** The minified code that a chain adds to an application that already has its host. */
async function bundle(contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    write: false,
    format: 'esm',
    logLevel: 'error',
    external: ['ai', 'langchain', '@langchain/core', 'openai'],
  });
  return outputFiles[0].contents;
}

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

  const sizes = [];
  for (const [host, contents] of Object.entries(IMPORTS_OF_CHAIN)) {
    const code = await bundle(contents);
    const [minified, gzipped] = [code, gzipSync(code)].map(({ length }) => rounded(length / 1000));
    sizes.push({ Host: host, Minified: minified, Gzipped: gzipped });
  }
  printTable('A bundle of one chain without its host, in kB', sizes);
}
