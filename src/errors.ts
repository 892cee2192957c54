const MARK = Symbol.for('fallchain.error');

export type ErrorCode =
  | 'INVALID_CONFIG'
  | 'UNKNOWN_CHAIN'
  | 'EMPTY_EFFECTIVE_CHAIN'
  | 'UNDISPATCHABLE_EFFECTIVE_HEAD'
  | 'LLM_UNAVAILABLE'
  | 'AMBIGUOUS_CREDENTIALS'
  | 'NO_ROUTE_FITS'
  | 'HOLD_LIMIT_EXCEEDED'
  | 'EMPTY_RESPONSE'
  | 'INVALID_OUTPUT'
  | 'CONTENT_FILTER'
  | 'TIMEOUT'
  | 'TRANSPORT';

/** An error that fallchain itself raises. A provider's errors keep their own class. */
export class FallchainError extends Error {
  override readonly name: string = 'FallchainError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, MARK, { value: true });
  }

  /** Unlike `instanceof`, this holds across duplicate installs. */
  static isInstance(error: unknown): error is FallchainError {
    return typeof error === 'object' && error !== null && MARK in error;
  }
}
