import { fallbackClient } from 'fallchain/openai';
import OpenAI from 'openai';
import { type Driver, endpointOf, namedFallbacks } from './calls.ts';

const model = 'FallbacksChain/Auto';
const chat = { model, messages: [{ role: 'user' as const, content: 'Hello' }] };
const input = { model, input: 'Hello' };

/** Every chain of this host is named, so a `named` call tries the client's stream helpers in its place. */
export const driver: Driver = async (call) => {
  const client = fallbackClient(namedFallbacks(call), {
    primary: new OpenAI(endpointOf(call, 'primary')),
    backup: new OpenAI(endpointOf(call, 'backup')),
  });
  let text = '';

  switch (call.kind === 'embed' ? call.kind : (`${call.kind} ${call.api}` as const)) {
    case 'embed': {
      const result = await client.embeddings.create(input);
      return [result.data[0]?.embedding.length ?? 0, result];
    }
    case 'plain chat': {
      const completion = await client.chat.completions.create(chat);
      return [completion.choices[0]?.message.content ?? '', completion];
    }
    case 'plain responses': {
      const response = await client.responses.create(input);
      return [response.output_text, response];
    }
    case 'stream chat': {
      const stream = await client.chat.completions.create({ ...chat, stream: true });
      for await (const chunk of stream) text += chunk.choices[0]?.delta.content ?? '';
      return [text, stream];
    }
    case 'stream responses': {
      const stream = await client.responses.create({ ...input, stream: true });
      for await (const event of stream) if (event.type === 'response.output_text.delta') text += event.delta;
      return [text, stream];
    }
    case 'named chat': {
      const stream = client.chat.completions.stream(chat);
      return [(await stream.finalContent()) ?? '', stream];
    }
    case 'named responses': {
      const stream = client.responses.stream(input).on('response.output_text.delta', ({ delta }) => {
        text += delta;
      });
      await stream.done();
      return [text, stream];
    }
  }
};
