import { runDrill } from './run.ts';

export const STICKY_SECONDS = [30, 10, 3];

export const ON_LIBRARY_HOSTS = [
  { name: 'fallchain on the AI SDK', ours: true, host: 'ai-sdk', make: 'fallchain' },
  { name: 'fallchain on LangChain', ours: true, host: 'langchain', make: 'fallchain' },
  { name: 'fallchain on the openai client', ours: true, host: 'openai', make: 'fallchain' },
];

/** `usual` marks the settings that a peer is commonly tuned to; the rest are a sweep for better ones. */
export const CONTENDERS = [
  ...ON_LIBRARY_HOSTS,
  {
    name: "fallchain on dsh, libraries' policy",
    ours: true,
    host: 'dsh',
    make: 'fallchain',
    setting: 'library',
  },
  { name: "fallchain on dsh, dsh's policy", ours: true, host: 'dsh', make: 'fallchain', setting: 'defaults' },
  ...STICKY_SECONDS.flatMap((seconds) =>
    [
      { name: `ai-fallback, sticky ${seconds} s`, make: 'aiFallback' },
      { name: `ai-retry, sticky ${seconds} s`, make: 'aiRetry' },
    ].map((peer) => ({
      ...peer,
      host: 'ai-sdk',
      setting: { stickySeconds: seconds },
      usual: seconds === 30,
    })),
  ),
  { name: 'LangChain withFallbacks', usual: true, host: 'langchain', make: 'builtIn' },
];

export async function runContender({ host, make, setting }, run) {
  const module = await import(`./${host}.ts`);
  return runDrill(module[make](setting), run);
}
