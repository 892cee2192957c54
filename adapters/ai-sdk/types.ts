import type {
  EmbeddingModel,
  ImageModel,
  LanguageModelMiddleware,
  RerankingModel,
  SpeechModel,
  TranscriptionModel,
  wrapLanguageModel,
} from 'ai';
import type { Client, ModelKind } from '../../src/internal.ts';

// Derived from `ai`, so that users need no direct dependency on `@ai-sdk/provider`.

/** A language model of any specification version that the SDK accepts. */
export type AnyModel = Parameters<typeof wrapLanguageModel>[0]['model'];
export type Model = ReturnType<typeof wrapLanguageModel>;
export type Middleware = LanguageModelMiddleware;
export type Params = Parameters<Model['doGenerate']>[0];
export type Message = Params['prompt'][number];
export type AssistantPart = Extract<Message, { role: 'assistant' }>['content'][number];
export type FilePart = Extract<AssistantPart, { type: 'file' }>;
export type GenerateResult = Awaited<ReturnType<Model['doGenerate']>>;
export type StreamResult = Awaited<ReturnType<Model['doStream']>>;
export type Part = StreamResult['stream'] extends ReadableStream<infer P> ? P : never;
export type FinishPart = Extract<Part, { type: 'finish' }>;
export type ProviderOptions = NonNullable<Params['providerOptions']>;

/** The options that a call of any kind has. */
export type CommonParams = Pick<Params, 'abortSignal' | 'headers' | 'providerOptions'> &
  Partial<Pick<Params, 'tools' | 'maxOutputTokens'>>;

/** Each kind of model, in any specification version. */
export interface GivenModels {
  language: AnyModel;
  embedding: Exclude<EmbeddingModel, string>;
  reranking: Exclude<RerankingModel, string>;
  image: Exclude<ImageModel, string>;
  speech: Exclude<SpeechModel, string>;
  transcription: Exclude<TranscriptionModel, string>;
}

export type GivenModel = GivenModels[ModelKind];

/** Each kind of model, in the SDK's newest specification version. */
export type Models = {
  [Kind in ModelKind]: Extract<GivenModels[Kind], Pick<Model, 'specificationVersion'>>;
};

/** What must be known about the provider package behind a model. */
export interface PackageFacts {
  /** The keys of `providerOptions` that the model reads. */
  readonly optionKeys: readonly string[];
  /** The model comes from `@ai-sdk/openai`, under whatever provider name. */
  readonly isOpenAi: boolean;
  /** It copies options that it does not know into a chat completions body, as the openai-compatible one does. */
  readonly takesAnyField: boolean;
  /** Middleware hides its package, and its provider name does not tell. It may read any vendor's options and tools. */
  readonly isUnknown: boolean;
  readonly client: Client;
  /** Whether it can send the provider tool with this id. */
  takesTool(id: string): boolean;
  /** The model is the AI Gateway's, which posts the SDK's own call options with all their metadata. */
  readonly relaysPrompt: boolean;
}

/** A chain's member, ready to call. */
export interface Member<Callable = Model> extends PackageFacts {
  readonly model: Callable;
  /** What it may be. Speech and transcription models have one interface, so some could be either. */
  readonly kinds: readonly ModelKind[];
  /** The model comes from a provider package that talks HTTP, and those end each stream with a finish part. */
  readonly sendsFinish: boolean;
}
