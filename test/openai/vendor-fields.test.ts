import { overloaded } from 'fallchain/testing';
import { expect, it } from 'vitest';
import { messages, model, setUp } from './support.ts';

const login = { type: 'object', properties: { password: { type: 'string' }, key: { type: 'string' } } };

async function sentToBackup(fields) {
  const { client, mock } = setUp({ A: overloaded() });
  await client.chat.completions.create({ model, messages, ...fields }).catch(() => {});
  return mock.requests('B')[0]?.body;
}

it.each([
  { reasoning: { effort: 'high', max_tokens: 2000, exclude: false }, top_k: 40, min_p: 0.1 },
  { user: 'user-8f14e45fceea167a5a36dedd4bea2543', user_id: 'customer-12345678' },
  { provider: { order: ['deepinfra-turbo-fp8', 'google-vertex/us-east5'], sort: 'price' } },
  { models: ['claude-sonnet-4-5-20250929', 'meta-llama/llama-3.3-70b-instruct'], route: 'fallback' },
  { chat_template_kwargs: { enable_thinking: false, think_token: '<think>', notes: [{ key: 'a' }] } },
  { search_domain_filter: ['docs.python3.org', '-w3schools.com'] },
  { search_parameters: { from_date: '2026-01-01T00:00:00Z', sources: [{ x_handles: ['formula1_news'] }] } },
  { anthropic_beta: ['context-1m-2025-08-07'], anthropic_version: 'bedrock-2023-05-31' },
  { lora_adapter: 'sql-tuned-v2-final', stop_token_ids: [1, 2], skip_special_tokens: false },
  { nvext: { guided_json: login }, format: login, extra_body: { response_schema: login } },
  { retrieval: { filters: [{ key: 'language', value: 'no' }], since: '2026-03-01T10:00:00+01:00' } },
  { decoding: { end_token: '<|im_end|>', mask_token: '[MASK]' } },
  { image_url: 'https://pictures.test/fjord.png?width=300', style: 'watercolour-3d-v2' },
  { plugins: [{ id: 'web', max_results: 3 }], transforms: ['middle-out'], usage: { include: true } },
])('ordinary fields reach a backup at another origin: %j', async (fields) => {
  expect(await sentToBackup(fields)).toEqual({ model: 'B', messages, ...fields });
});

it.each([
  { provider: { order: ['a'], byok: 'planted-4f9c2a7d1e' } },
  { provider: { credentials: { azure: 'planted' } } },
  { fallbacks: [{ model: 'other', api_key: 'planted' }] },
  { models: ['https://me:planted@host.test/model'] },
  { version: 'planted0123456789abcdefghijkl' },
  { access_token: '["planted"]' },
  { vault: 'hvs.planted7x9.abc' },
])('a secret among them does not: %j', async (fields) => {
  expect(JSON.stringify((await sentToBackup(fields)) ?? {})).not.toContain('planted');
});
