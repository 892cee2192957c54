import { ChatAnthropic } from '@langchain/anthropic';
import { ChatOpenAI } from '@langchain/openai';
import '../langchain/no-network.ts';
import { langchainDriver } from './langchain-driver.ts';
import { conformance } from './suite.ts';

const openai =
  (useResponsesApi: boolean) =>
  ({ url, effort, ...fields }) =>
    new ChatOpenAI({
      ...fields,
      useResponsesApi,
      configuration: { baseURL: `${url}/v1` },
      // The package sends its own `reasoning` only for the model names that it knows to reason.
      modelKwargs: effort && (useResponsesApi ? { reasoning: { effort } } : { reasoning_effort: effort }),
    });

const anthropic = ({ url, effort, ...fields }) =>
  new ChatAnthropic({ ...fields, anthropicApiUrl: url, outputConfig: effort && { effort } });

const PACKAGES = [
  { name: '@langchain/openai, chat', wire: 'openai-chat', model: openai(false) },
  { name: '@langchain/openai, Responses', wire: 'openai-responses', model: openai(true) },
  { name: '@langchain/anthropic', wire: 'anthropic', model: anthropic },
] as const;

const EAGER =
  "LangChain's ChatModelStream reads its source to the end whatever the caller does, on a bare model too";

conformance([
  ...PACKAGES.map((driver) => langchainDriver(driver)),
  ...PACKAGES.map((driver) =>
    langchainDriver({
      ...driver,
      name: `${driver.name}, as events`,
      reader: 'events',
      skips: {
        'leaving the stream closes the socket and leaves no trace': EAGER,
        'a slow reader slows the provider': EAGER,
        ...(driver.wire === 'anthropic' && {
          'a route whose usage shows that it reasons in silence gets minutes':
            'its events leave thinking out of the usage',
        }),
      },
    }),
  ),
]);
