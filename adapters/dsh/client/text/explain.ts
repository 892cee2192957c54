import type { Finding } from '../draft/finding.ts';
import type { TextKey, Translate } from './en.ts';

/** The schema speaks English. These are its messages that the card's own controls can bring about. */
const KNOWN: readonly [RegExp, TextKey][] = [
  [/^is missing$/, 'problem.missing'],
  [/^duplicate id (".*")/, 'problem.duplicate'],
  [/^unknown chain (".*?")(?:;|$)/, 'problem.unknownChain'],
  [/^unknown key$/, 'problem.unknownKey'],
  [/^unknown key; did you mean (.*)\?$/, 'problem.misspeltKey'],
  [/^has no entries/, 'problem.empty'],
  [/^starts with a "\*"/, 'problem.wildcardFirst'],
  [/^must be "provider\/model", such as|^has no usable entry/, 'problem.entry'],
  [/^must name one model/, 'problem.exactModel'],
  [/^must be a time of day/, 'problem.time'],
  [/^starts when it ends/, 'problem.emptyWindow'],
  [/^must be an IANA time zone, such as [\w/]+$/, 'problem.zone'],
  [/^must be an IANA time zone.*did you mean (.*)\?$/, 'problem.misspeltZone'],
  [/^must be 1 to 32 lower-case/, 'problem.roleId'],
  [/^"inherit" is reserved/, 'problem.reserved'],
  [/^must be a whole number, (\d+) or more/, 'problem.wholeNumber'],
  [/^must be a number of milliseconds/, 'problem.milliseconds'],
  [/^must be "off"/, 'problem.timeLimit'],
  [/^must be "auto"/, 'problem.hedge'],
  [/^must be a number above 0/, 'problem.positive'],
  [/^a pool needs at least one/, 'problem.emptyPool'],
  [/^is empty, so no failure switches/, 'problem.noTriggers'],
  [/^(.*): dsh cannot apply a route's own/, 'problem.ownEndpoint'],
];

/** A finding in the user's language, or else as the schema put it. */
export function explain({ message, values }: Finding, t: Translate): string {
  if (values) return t(message as TextKey, values);
  for (const [pattern, key] of KNOWN) {
    const match = pattern.exec(message);
    if (match) return t(key, { value: match[1] ?? '' });
  }
  return message;
}
