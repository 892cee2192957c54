// The programs in this folder are copied into a user's project, and run there on its packages.
import { attemptsOf, createFallbacks, type PolicyInput } from 'fallchain';

export interface Call {
  kind: 'plain' | 'stream' | 'named' | 'embed';
  api: 'chat' | 'responses';
  /** The mock's address. The two providers are paths under it, and serve the same model. */
  url: string;
  model: string;
  policy: PolicyInput;
}

/** Makes a call on a new chain. Gives the text or the vector's length, and the object that carries the attempts. */
export type Driver = (call: Call) => Promise<[output: string | number, result: unknown]>;

export const endpointOf = ({ url }: Call, provider: string) => ({
  baseURL: `${url}/${provider}/v1`,
  apiKey: 'unused',
});

export const namedFallbacks = ({ model, policy }: Call) =>
  createFallbacks({ ...policy, chains: [{ id: 'Auto', entries: [`primary/${model}`, `backup/${model}`] }] });

export async function outcomeOf(driver: Driver, call: Call) {
  try {
    const [output, result] = await driver(call);
    return { output, attempts: attemptsOf(result) };
  } catch (error) {
    return { error: (error as Error).stack };
  }
}
