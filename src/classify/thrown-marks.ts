import { read, readString } from './read.ts';
import type { Diagnosis, FailureCode } from './types.ts';

/** A failure with no reply, known by a class name or machine code, or by a client's fixed message. */
interface Mark {
  code: FailureCode;
  label?: RegExp;
  message?: RegExp;
  certain?: true;
  endsWalk?: true;
}

/** The first mark found on any cause decides, so the more telling ones come first. */
const MARKS: readonly Mark[] = [
  { code: 'CONTEXT_WINDOW_EXCEEDED', label: /^(?:ContextOverflowError|CONTEXT_OVERFLOW)$/ },
  {
    code: 'AUTH',
    certain: true,
    label:
      /^(?:AI_LoadAPIKeyError|MODEL_AUTHENTICATION|CredentialsProviderError|GatewayAuthenticationError)$/,
    message:
      /^(?:Missing credentials\b|Could not resolve authentication method|Could not load the default credentials)/,
  },
  { code: 'MODEL_NOT_FOUND', certain: true, label: /^(?:AI_NoSuch(?:Model|Provider)Error|MODEL_NOT_FOUND)$/ },
  { code: 'QUOTA', certain: true, label: /^InsufficientQuotaError$/ },
  { code: 'QUOTA', label: /^RateLimitQuotaExhaustedError$/ },
  { code: 'RATE_LIMIT', label: /^(?:MODEL_RATE_LIMIT|ThrottlingException)$/ },
  { code: 'SERVER', label: /^(?:InternalServer|ServiceUnavailable|ModelStreamError)Exception$/ },
  // Finish reasons that report a fault.
  {
    code: 'SERVER',
    label: /^(?:error|ERROR|failed|abort|(?:network|model|engine)_error)$/,
    message: /^The provider broke off its answer\.$/,
  },
  { code: 'CONTENT_FILTER', label: /^(?:ContentFilterFinishReasonError|ModelRefusalError)$/ },
  {
    code: 'TIMEOUT',
    label: /^(?:(?:APIConnection|Request)?TimeoutError|E(?:SOCKET)?TIMEDOUT|UND_ERR_\w+_TIMEOUT)$/,
    message: /^Request timed out\.?$/,
  },
  {
    code: 'TRANSPORT',
    label:
      /^(?:E(?:CONN(?:REFUSED|RESET|ABORTED)|NOTFOUND|AI_AGAIN|PIPE|PROTO|(?:HOST|NET)(?:UNREACH|DOWN)|ADDRNOTAVAIL)|UND_ERR_(?:SOCKET|CLOSED|DESTROYED|RES_\w+)|ERR_(?:SSL_\w+|TLS_\w+|HTTP2_\w+|STREAM_PREMATURE_CLOSE|SOCKET_\w+|NETWORK)|HPE_\w+|\w*CERT_\w+|UNABLE_TO_(?:VERIFY|GET)_\w+|Connection(?:Refused|Closed)|(?:API)?ConnectionError)$/,
    message:
      /^(?:Connection error\.|terminated|socket hang up|other side closed|Premature close|Load failed|network error|Network connection lost\.?|Failed to fetch|error reading a body from connection)$|(?:^|: )fetch failed$|^(?:Cannot connect to API|NetworkError when)/,
  },
  {
    code: 'TRANSPORT',
    label:
      /^(?:AI_(?:JSONParse|InvalidResponseData|TypeValidation|EmptyResponseBody)Error|ResponseValidationError)$/,
    message:
      /^\[GoogleGenerativeAI Error\]: (?:Failed to parse stream|Error reading from the stream|Error parsing JSON)|^Error reading response: malformed|^(?:Failed to process successful response|(?:stream|request) ended without |Did not receive done or success response)/,
  },
  { code: 'EMPTY_RESPONSE', label: /^AI_NoContentGeneratedError$/ },
  { code: 'INVALID_REQUEST', endsWalk: true, label: /^AI_InvalidPromptError$/ },
  {
    code: 'INVALID_REQUEST',
    label: /^AI_(?:UnsupportedFunctionality|InvalidArgument|NoSuchProviderReference)Error$/,
  },
];

/** These quote what the model wrote, so neither their words nor their causes are a provider's. */
const ABOUT_MODEL_OUTPUT =
  /^(?:OutputParserException|OUTPUT_PARSING_FAILURE|ToolInputParsingException|StructuredOutputParsingError|AI_(?:NoObjectGenerated|InvalidToolInput|NoSuchTool|ToolCallRepair)Error)$/;

export function codesOf(error: unknown): string[] {
  return [readString(error, 'code'), readString(error, 'lc_error_code')];
}

/** The openai and Anthropic clients name every error "Error", which leaves the class's own name. */
function hasLabel(error: unknown, pattern: RegExp): boolean {
  const labels = [
    ...codesOf(error),
    readString(error, 'name'),
    readString(read(error, 'constructor'), 'name'),
  ];
  return labels.some((label) => label.length <= 64 && pattern.test(label));
}

export function isAboutModelOutput(error: unknown): boolean {
  return hasLabel(error, ABOUT_MODEL_OUTPUT);
}

export function diagnoseMarks(causes: readonly unknown[]): Diagnosis | undefined {
  const messages = causes.map((error) =>
    (typeof error === 'string' ? error : readString(error, 'message')).slice(0, 400),
  );
  const mark = MARKS.find(
    ({ label, message }) =>
      (label && causes.some((error) => hasLabel(error, label))) ||
      (message && messages.some((text) => message.test(text))),
  );
  if (!mark) return undefined;
  const { label, message, ...diagnosis } = mark;
  return diagnosis;
}
