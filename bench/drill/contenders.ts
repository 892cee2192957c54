import { runDrill } from './run.ts';

export const STICKY_SECONDS = [30, 10, 3];

export const OURS = [
  { name: 'fallchain on the AI SDK', ours: true, host: 'ai-sdk', make: 'fallchain' },
  { name: 'fallchain on LangChain', ours: true, host: 'langchain', make: 'fallchain' },
  { name: 'fallchain on the openai client', ours: true, host: 'openai', make: 'fallchain' },
  { name: 'fallchain on dsh', ours: true, host: 'dsh', make: 'fallchain', streamsOnly: true },
];

/** `usual` marks the settings that a peer is commonly tuned to; the rest are a sweep for better ones. */
export const CONTENDERS = [
  ...OURS,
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

/** Loads only that contender's host, and gives the function that makes its client. */
export async function load({ host, make, setting }) {
  const module = await import(import.meta.resolve(`./${host}.ts`));
  return module[make](setting);
}

export async function runContender(contender, run) {
  return runDrill(await load(contender), run);
}
