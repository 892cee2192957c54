import { diagnoseError } from '../../src/internal.ts';
import type { Reply } from './types.ts';
import { addUsage } from './usage.ts';

/** The most inputs that OpenAI's API takes in one request. Other servers take fewer, and say so only by refusing. */
const MOST_INPUTS = 2048;

const TOO_MANY =
  /batch|too many (?:inputs|texts|items)|(?:number|array|list) of (?:inputs|texts|items)|array length|\d (?:items|inputs|texts|elements)|tokens.per.request/i;

interface Embeddings {
  data?: { index?: number }[];
  usage?: object;
}

/** How many inputs to send next, if this error refuses `count` of them as too many. */
function smallerLimit(error: unknown, count: number): number | undefined {
  const { status, message } = Object(error);
  if (count < 2 || ![400, 413, 422].includes(status) || diagnoseError(error).code === 'CONTENT_FILTER')
    return undefined;
  // The client puts the status in front of the provider's words.
  const words = String(message).replace(/^\d+ /, '');
  if (status !== 413 && !TOO_MANY.test(words)) return undefined;
  const stated = (words.match(/(?<![\w.[-])\d+\b/g) ?? []).map(Number).filter((n) => n > 1 && n < count);
  // A number above half may be no limit at all, and halving keeps the refusals few.
  return Math.min(stated.at(-1) ?? Infinity, Math.ceil(count / 2));
}

/** Sends the inputs to one route in batches that it takes, one after another, and joins the answers. */
export async function embedInBatches(
  inputs: readonly unknown[],
  send: (batch: unknown[]) => PromiseLike<Reply<Embeddings>>,
): Promise<Reply<Embeddings>> {
  let limit = MOST_INPUTS;
  const data: object[] = [];
  let usage: object | undefined;
  for (let at = 0; ; ) {
    const batch = inputs.slice(at, at + limit);
    let reply: Reply<Embeddings>;
    try {
      reply = await send(batch);
    } catch (error) {
      const smaller = smallerLimit(error, batch.length);
      if (smaller === undefined) throw error;
      limit = smaller;
      continue;
    }
    const vectors = reply.data?.data;
    // An answer that is not one vector for each input goes back as it is, to be judged a failure.
    if (batch.length === inputs.length || !Array.isArray(vectors) || vectors.length !== batch.length)
      return reply;
    for (const [place, item] of vectors.entries()) data.push({ ...item, index: at + (item?.index ?? place) });
    usage = addUsage(usage, reply.data.usage);
    at += batch.length;
    if (at === inputs.length) return { ...reply, data: { ...reply.data, data, usage } };
  }
}
