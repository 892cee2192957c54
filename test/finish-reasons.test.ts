import { expect, test } from 'vitest';
import { readFinishReason } from '../adapters/finish-reasons.ts';

const REASONS = {
  stop: 'stop end_turn STOP tool_calls tool_use stop_sequence pause_turn compaction COMPLETE eos_token OTHER default normal wrapped_up',
  limit:
    'length max_tokens MAX_TOKENS max_output_tokens maxTokens model_length model_context_window_exceeded context_exceeded token_limit ERROR_LIMIT',
  filtered:
    'content_filter content-filter content_filtered guardrail_intervened refusal SAFETY IMAGE_SAFETY RECITATION BLOCKLIST PROHIBITED_CONTENT SPII MODEL_ARMOR ERROR_TOXIC sensitive moderation_failed policyViolation',
};

test.each(Object.entries(REASONS))('reads the reasons that mean %s', (finish, reasons) => {
  for (const reason of reasons.split(' ')) expect(readFinishReason(reason), reason).toBe(finish);
});

test.each([
  'error',
  'insufficient_system_resource',
  'network_error',
  'MALFORMED_FUNCTION_CALL',
  'malformed_tool_use',
  'UNEXPECTED_TOOL_CALL',
  'MISSING_THOUGHT_SIGNATURE',
  'abort',
  'TIMEOUT',
  'engineOverloaded',
])('reads %s as a fault', (reason) => {
  expect(readFinishReason(reason)).toMatchObject({ code: reason });
});

test.each([undefined, null, '', 'null', 'not_finished', 'FINISH_REASON_UNSPECIFIED'])(
  'reads %s as no finish',
  (reason) => {
    expect(readFinishReason(reason)).toBeUndefined();
  },
);
