import { code, either, near, type Rule, status, type Term } from './rule.ts';

export const FILTERED: Term = either(
  /content (?:filter|policy|management|moderation)|responsible ai|prohibited content|data inspection|(?:inappropriate|sensitive|unsafe|harmful) (?:content|information|words)|exists risk|censorship|off topic|safety (?:reasons|check|system|filter)|(?:input|output) (?:new )?sensitive|敏感|不安全|违规|内容审核|不合规/,
  near(
    /flagged|violat|blocked|rejected|refus/,
    /usage (?:polic|guideline)|safety(?! settings?)|moderation|guardrail|cyber/,
    100,
  ),
  near(/high risk/, /rejected|considered/, 100),
  near(/\b(?:input|prompt|content|output)\b/, /flagged/),
  code(1301, 1026, 1027),
);

export const FILTER_RULES: readonly Rule[] = [
  {
    code: 'CONTENT_FILTER',
    all: [FILTERED],
    none: [
      status(401, 429),
      /no endpoints/,
      near(/account|organization/, /suspended|deactivated|terminated|banned/),
    ],
  },
];
