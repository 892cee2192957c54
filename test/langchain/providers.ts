import { ChatBedrockConverse } from '@langchain/aws';
import { ChatDeepSeek } from '@langchain/deepseek';
import { ChatGoogleGenerativeAI } from '@langchain/google-genai';
import { ChatVertexAI } from '@langchain/google-vertexai';
import { ChatGroq } from '@langchain/groq';
import { ChatMistralAI } from '@langchain/mistralai';
import { ChatOllama } from '@langchain/ollama';
import { AzureChatOpenAI } from '@langchain/openai';
import { ChatOpenRouter } from '@langchain/openrouter';
import { ChatXAI, ChatXAIResponses } from '@langchain/xai';
import { claude, gpt, isFullRun, settings } from './support.ts';
import { bedrockHandler, googleAuthClient, ollamaFetch } from './wires.ts';

const apiKey = 'dummy-key';

/** Each integration, with dummy credentials and an endpoint that only the mock answers. */
export const PROVIDERS = {
  openai: (model, fields) => gpt(model, fields),
  responses: (model, fields) => gpt(model, { useResponsesApi: true, ...fields }),
  anthropic: (model, fields) => claude(model, fields),
  azure: (model, fields) =>
    new AzureChatOpenAI({
      model,
      azureOpenAIApiKey: apiKey,
      azureOpenAIEndpoint: 'https://azure.test',
      azureOpenAIApiDeploymentName: model,
      azureOpenAIApiVersion: '2024-10-21',
      ...fields,
    }),
  bedrock: (model, fields) =>
    new ChatBedrockConverse({
      model,
      region: 'us-east-1',
      endpointHost: 'bedrock.test',
      credentials: { accessKeyId: 'dummy-id', secretAccessKey: apiKey },
      clientOptions: { requestHandler: bedrockHandler, defaultsMode: 'standard' },
      ...fields,
    }),
  deepseek: (model, fields) => new ChatDeepSeek({ model, ...settings('deepseek'), ...fields }),
  google: (model, fields) =>
    new ChatGoogleGenerativeAI({ model, apiKey, baseUrl: 'https://google.test', ...fields }),
  groq: (model, fields) => new ChatGroq({ model, apiKey, baseUrl: 'https://groq.test', ...fields }),
  mistral: (model, fields) =>
    new ChatMistralAI({ model, apiKey, serverURL: 'https://mistral.test', ...fields }),
  ollama: (model, fields) =>
    new ChatOllama({ model, baseUrl: 'https://ollama.test', fetch: ollamaFetch, ...fields }),
  openrouter: (model, fields) =>
    new ChatOpenRouter({ model, apiKey, baseURL: 'https://openrouter.test/v1', ...fields }),
  vertex: (model, fields) =>
    new ChatVertexAI({
      model,
      endpoint: 'vertex.test',
      location: 'us-central1',
      authOptions: { projectId: 'dummy-project', authClient: googleAuthClient },
      ...fields,
    }),
  xai: (model, fields) => new ChatXAI({ model, apiKey, baseURL: 'https://xai.test/v1', ...fields }),
  xaiResponses: (model, fields) =>
    new ChatXAIResponses({ model, apiKey, baseURL: 'https://xai.test/v1', ...fields }),
};

const USUAL = ['openai', 'anthropic', 'bedrock', 'vertex'];

/** The integrations that a long matrix covers: all of them in CI, and one of each family otherwise. */
export const MATRIX = Object.entries(PROVIDERS).filter(([name]) => isFullRun || USUAL.includes(name));

/** Vertex's integration takes only names of the model families that it knows. */
export const A = 'gemini-3-a';
