import type { Control, FailureCode } from './classify/types.ts';
import type { Fallbacks } from './fallbacks.ts';

export interface Candidate {
  /** `provider/model`, and `#id` if it has one. */
  route: string;
  /** Why the route was passed over, if it was. */
  skipped?: string;
}

export interface SwitchEvent {
  chain: string;
  from: string;
  to: string;
  code: FailureCode;
  role?: string;
  retryAfterMs?: number;
  /** The next route is to finish an answer that broke off. */
  resumed?: true;
  candidates: Candidate[];
  /** The host's own error. It may quote the request, so printing or copying the event leaves it out. */
  error: unknown;
}

export type AttemptRecord = {
  /** `provider/model`, and `#id` if it has one. */
  route: string;
  /** Absent unless the attempt failed. */
  code?: FailureCode;
  durationMs: number;
  status?: number;
  /** What was changed for the next try on the same route. */
  repair?: Control | 'history';
  /** We ended it: the caller gave up, the host paused the run, or the call no longer needed it. */
  cancelled?: true;
  /** It started beside an attempt that was overdue. */
  hedge?: true;
  /** It was a copy of the call, sent to see whether a benched route is back. */
  probe?: true;
  /** It was to finish an answer that broke off. */
  resumed?: true;
  usage?: TokenUsage;
};

export type TokenUsage = { inputTokens?: number; outputTokens?: number };

export type ModelKind = 'language' | 'embedding' | 'reranking' | 'image' | 'speech' | 'transcription';

export interface AttemptStart {
  chain: string;
  role?: string;
  /** `provider/model`, and `#id` if it has one. */
  route: string;
  /** The endpoint's scheme, host and port, where they are known. */
  site: string | undefined;
  provider: string;
  model: string;
  kind: ModelKind;
  /** 1 for a request's first attempt. */
  number: number;
  streaming: boolean;
}

export interface AttemptTelemetry {
  /** Wraps the host call, so that its own spans nest under the attempt. */
  within?<T>(start: () => T): T;
  onFirstOutput?(): void;
  onEnd?(record: AttemptRecord, usage: TokenUsage | undefined): void;
}

/** What `fallchain/otel` implements. */
export interface Telemetry {
  attach?(fallbacks: Fallbacks): void;
  onAttempt?(start: AttemptStart): AttemptTelemetry | undefined;
  onSwitch?(event: SwitchEvent): void;
}

/** An attempt, as listeners see it. */
export interface AttemptScope {
  readonly record: AttemptRecord;
  telemetry: AttemptTelemetry | undefined;
}

interface Cause {
  readonly code: FailureCode;
  readonly status: number | undefined;
}

/** All that a call reports. The log, `onSwitch`, telemetry and a host's own display are fed from these. */
export type CallEvent =
  | { readonly type: 'attempt-start'; readonly attempt: AttemptScope; readonly start: AttemptStart }
  | { readonly type: 'first-output' | 'attempt-end'; readonly attempt: AttemptScope }
  /** The call does not start on its first entry, and no switch has said why. */
  | { readonly type: 'skip'; readonly from: string; readonly to: string; readonly candidates: Candidate[] }
  | { readonly type: 'hedge'; readonly from: string; readonly to: string; readonly afterMs: number }
  | (Cause & {
      readonly type: 'switch';
      readonly from: string;
      readonly to: string;
      readonly retryAfterMs: number | undefined;
      readonly resumed: boolean;
      readonly candidates: Candidate[];
      readonly error: unknown;
    })
  | { readonly type: 'repair'; readonly route: string; readonly change: string }
  | (Cause & { readonly type: 'retry'; readonly route: string; readonly delayMs: number })
  /** A benched route has answered. A probe may report this after its call has ended. */
  | { readonly type: 'recovery'; readonly route: string }
  | { readonly type: 'withheld'; readonly route: string; readonly names: readonly string[] }
  | {
      readonly type: 'exhausted';
      readonly attempts: readonly AttemptRecord[];
      readonly candidates: Candidate[];
    };
