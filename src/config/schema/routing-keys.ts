import { nearMiss } from '../near-miss.ts';
import { inOurWords, isMapping } from './structure.ts';

/** The keys that say where a prompt goes. */
const ROUTING_KEYS = [
  ...['fallbacks', 'chains', 'rootChain', 'entries', 'pool', 'timeSlots', 'roles', 'list', 'chain'],
  ...['delegation', 'provider', 'model', 'baseUrl', 'fallback_providers'],
];

const isRoutingKey = (key: string): boolean => nearMiss(inOurWords(key), ROUTING_KEYS) !== undefined;

/** A key by which files hold anchors or notes for editors. */
export const isExtensionKey = (key: string): boolean => /^([$._]|x-)/.test(key);

/** Whether an unknown key can be ignored. One that is, or holds, a misspelt or misplaced pin or chain cannot. */
export function isHarmless(key: string, value: unknown): boolean {
  if (isExtensionKey(key)) return true;
  return !isRoutingKey(key) && !(isMapping(value) && Object.keys(value).some(isRoutingKey));
}
