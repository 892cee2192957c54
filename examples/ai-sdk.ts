import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { streamText } from 'ai';
import { attemptsOf } from 'fallchain';
import { withFallbacks } from 'fallchain/ai-sdk';
import { streamError } from 'fallchain/testing';
import { exampleProviders } from './support/providers.ts';

// Without keys, the primary opens its stream with a 200 and then reports that it is overloaded.
const { anthropic, openai, close } = await exampleProviders({ anthropic: streamError('preamble') });

const model = withFallbacks(createAnthropic(anthropic)(anthropic.model), [
  createOpenAI(openai)(openai.model),
]);

const result = streamText({ model, prompt: 'Name one prime number.' });
for await (const text of result.textStream) process.stdout.write(text);
console.log('\n', attemptsOf(await result.providerMetadata));
await close();
