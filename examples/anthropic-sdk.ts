// A client that has no adapter, on a chain. With no keys set, a mock plays Anthropic and the first model is overloaded.
import Anthropic from '@anthropic-ai/sdk';
import { attemptsOf, createFallbacks } from 'fallchain';
import { overloaded } from 'fallchain/testing';
import { exampleProviders } from './support/providers.ts';

const { anthropic, close } = await exampleProviders({ anthropic: overloaded() });

const fallbacks = createFallbacks({
  chains: [{ id: 'Auto', entries: [`anthropic/${anthropic.model}`, 'anthropic/claude-sonnet-5'] }],
});
const client = new Anthropic({
  // This client adds the version to the path itself.
  baseURL: anthropic.baseURL.replace(/\/v1$/, ''),
  apiKey: anthropic.apiKey,
  // Its own retries would hold up the switch.
  maxRetries: 0,
});

const messages = [{ role: 'user' as const, content: 'What is the capital of Norway?' }];

try {
  const message = await fallbacks.run(
    'Auto',
    ({ model }, { signal }) => client.messages.create({ model, max_tokens: 200, messages }, { signal }),
    // Asking twice does no harm, so a model that hangs may be raced.
    { idempotent: true },
  );
  console.log(`${message.model}: ${message.content.find((block) => block.type === 'text')?.text}`);
  console.table(attemptsOf(message));
} finally {
  await close();
}
