import type { Evidence } from '../evidence.ts';
import type { Diagnosis } from '../types.ts';
import { either, holds, near } from './rule.ts';

/** Asking another provider could get round a rule that someone set on purpose. */
const POLICY =
  /\bpolic(?:y|ies)\b|guard ?rail|moderat(?:ion|ed|or)|\bsafety\b(?! (?:settings?|identifier))|\bunsafe\b|prohibited|forbidden (?:content|word|term|topic)|\bflagged|\bblocked\b|(?:block|deny|black) ?list|banned|jailbreak|prompt (?:injection|shield|attack)|\b(?:pii|dlp|nsfw)\b|compliance|acceptable use|terms of (?:use|service)|guidelines|inappropriate|harmful|\babus|\btoxic|sensitive (?:data|info|content|topic)|审核|合规|安全策略|风控/;

const PROMPT = /\b(?:messages|contents|prompt|input)\b(?![.[]\d)/;
const ANY_MODEL_REFUSES = either(
  // There is no prompt.
  near(
    PROMPT,
    /(?:not be|is|are|was|non) empty|empty (?:array|list)|(?:is|are|field) required|missing required|(?:is|are) missing|not specified|must (?:be provided|provide)|too short/,
    30,
  ),
  /at least (?:one|1) message|missing (?:the )?(?:field:? )?messages|no messages/,
  // Providers differ over these roles, and agree on the rest.
  /(?:invalid|unknown) role:? (?! ?(?:developer|system|tool|function|model|assistant|user|for|in|order|sequence)\b) ?\w/,
  // The body cannot be read.
  near(
    /\b(?:body|payload|request)\b/,
    /(?:not|not be) (?:valid json|parsed?)|(?:invalid|malformed) json(?! payload| schema)|(?:failed|unable) to parse/,
    40,
  ),
  /malformed (?:request|json|body)|(?:request|body) is malformed|json (?:decode|parse) error/,
  // Tool calls and their results do not pair up.
  near(
    /\btool (?:calls?|use|results?|messages?)\b|role tool|function (?:call|response)/,
    /(?:no|without an?|not have an?|must have an?) (?:\w+ )?(?:matching|corresponding|preceding)|(?:response|respond|answer)\w* to (?:a |each |an )?(?:prece+ding|earlier|tool call)|must be followed by|without tool result|no tool (?:output|call) found/,
    100,
  ),
  near(/\b(?:tool|function) names?\b/, /unique|duplicate/, 30),
  /duplicate (?:tool|function)\b(?! call| use)|(?:invalid|not (?:a )?valid) base64|(?:not (?:a )?valid|invalid) json schema|json schema is invalid|not valid under any of the given schemas/,
  near(
    /\bschema\b/,
    /must be (?:an? |of )?(?:json schema of )?(?:type:? )?object|not (?:a )?valid (?:json )?type/,
    80,
  ),
  /expected an? (?:integer|number|boolean|decimal),? (?:but )?got an? (?:string|array|object)/,
);
/** The message itself says that the fault is with this model, or with a part that others accept. */
const THIS_MODEL =
  /\b(?:this|the|that|selected|requested) (?:model|provider|endpoint|deployment)\b|not support|unsupported|unknown (?:name|field|variant)|content blocks?|non system/;

/** No other route should be asked: any would refuse the request, or a policy has. */
export function endsWalk({ code, repair }: Diagnosis, evidence: Evidence): boolean {
  if (code !== 'INVALID_REQUEST' || repair) return false;
  if (POLICY.test(evidence.unquoted.words)) return true;
  return holds(ANY_MODEL_REFUSES, evidence) && !THIS_MODEL.test(evidence.words);
}
