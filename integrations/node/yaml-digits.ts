import { type Document, isAlias, isCollection, isPair, isScalar, type Pair, type Scalar } from 'yaml';

const TEXT_KEYS =
  /^(id|name|label|provider|model|default|chain|fallback|persona|description|apiKey|api_key)$/;
const COUNT_KEYS = /Ms$|^contextWindow$|^maxOutputTokens$/;

/** YAML reads the model `4.10` as 4.1, and `300.000`, which may mean either of two numbers, as 300. */
function isBetterAsText(key: string, value: unknown): value is Scalar {
  if (!isScalar(value) || typeof value.value !== 'number') return false;
  return TEXT_KEYS.test(key) || (COUNT_KEYS.test(key) && /^\d{1,3}\.\d{3}$/.test(value.source ?? ''));
}

/** The pairs whose number must be read as it was typed. With `document`, an alias to a number counts too. */
export function* numbersMeantAsText(node: unknown, document?: Document): Generator<[Pair, Scalar]> {
  if (!isCollection(node)) return;
  for (const item of node.items) {
    if (!isPair(item)) {
      yield* numbersMeantAsText(item, document);
      continue;
    }
    const key = String(item.key);
    const value = document && isAlias(item.value) ? item.value.resolve(document) : item.value;
    if (isBetterAsText(key, value)) yield [item, value];
    // Request options keep their numbers, since only the host knows what they mean.
    else if (key !== 'options') yield* numbersMeantAsText(item.value, document);
  }
}
