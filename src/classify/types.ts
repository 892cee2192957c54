export const FAILURE_CODES = [
  'AUTH',
  'QUOTA',
  'MODEL_NOT_FOUND',
  'RATE_LIMIT',
  'SERVER',
  'TIMEOUT',
  'TRANSPORT',
  'CONTEXT_WINDOW_EXCEEDED',
  'EMPTY_RESPONSE',
  'UNSUPPORTED_REASONING_EFFORT',
  'INVALID_REQUEST',
  'INVALID_OUTPUT',
  'CONTENT_FILTER',
  'UNKNOWN',
] as const;

export type FailureCode = (typeof FAILURE_CODES)[number];

/** A request setting that a route can reject and the walk can repair. */
export type Control = 'maxTokens' | 'reasoningEffort' | 'temperature' | 'responseFormat';

export type MaxTokensField = 'max_tokens' | 'max_completion_tokens';

/** A failure as it came over the wire. */
export interface RawFailure {
  status?: number;
  headers?: Headers | Record<string, string | string[] | undefined>;
  /** Raw text (JSON, SSE, HTML) or a parsed value. */
  body?: unknown;
}

export interface Classification {
  code: FailureCode;
  retryAfterMs?: number;
  repair?: Control;
}

/** What the provider said about the control that it rejected. */
export interface RepairHint {
  /** The largest output limit that would be accepted. */
  cap?: number;
  /** The name under which the output limit would be accepted. */
  field?: MaxTokensField;
  /** Reasoning efforts that would be accepted. */
  efforts?: readonly string[];
  /** The refusal follows from the rest of this request or from today's balance, so it must not be remembered. */
  thisRequestOnly?: boolean;
}

/** A classification with the detail that the walk acts on. */
export interface Diagnosis extends Classification {
  hint?: RepairHint;
  status?: number;
  /** The host's and provider's own machine codes, which `triggerCodes` may name. */
  rawCodes?: readonly string[];
  /** The request was too big for a token allowance, which says nothing about other routes' windows. */
  overAllowance?: boolean;
  /** The route refused earlier turns: a tool-call id, signature, item id or cache marker. */
  historyRejected?: boolean;
  /** The provider's own clear signal, as against a reading of its words. Only this benches a route at once. */
  certain?: boolean;
  /** An `INVALID_REQUEST` that any model would refuse, or that hints at a policy. No other route is asked. */
  endsWalk?: boolean;
  /** Overrules the policy's triggers for this failure. */
  switches?: boolean | undefined;
}
