export interface Provider {
  /** As the AI SDK spells it, so that both hosts give a route one id. */
  name: string;
  /** Matches the model's type, `initChatModel`'s name for the provider, or a model name that implies it. */
  spellings: RegExp;
  endpoint?: string;
  keyEnv?: readonly string[];
  endpointEnv?: readonly string[];
  /** Its integration's chunks drop the finish reason, or invent one. */
  hidesFinish?: true;
}

const PROVIDERS: readonly Provider[] = [
  {
    name: 'openai',
    spellings: /^(?:openai$|gpt-[345]|o[134])/,
    endpoint: 'https://api.openai.com',
    keyEnv: ['OPENAI_API_KEY'],
    endpointEnv: ['OPENAI_API_BASE', 'OPENAI_BASE_URL'],
  },
  {
    name: 'anthropic',
    spellings: /^(?:anthropic$|claude)/,
    endpoint: 'https://api.anthropic.com',
    keyEnv: ['ANTHROPIC_API_KEY'],
    endpointEnv: ['ANTHROPIC_API_URL', 'ANTHROPIC_BASE_URL'],
  },
  {
    name: 'google',
    spellings: /^google(?:generativeai|-genai)?$/,
    endpoint: 'https://generativelanguage.googleapis.com',
    keyEnv: ['GOOGLE_API_KEY', 'GEMINI_API_KEY'],
  },
  {
    name: 'deepseek',
    spellings: /^deepseek$/,
    endpoint: 'https://api.deepseek.com',
    keyEnv: ['DEEPSEEK_API_KEY'],
  },
  {
    name: 'mistral',
    spellings: /^mistral/,
    endpoint: 'https://api.mistral.ai',
    keyEnv: ['MISTRAL_API_KEY'],
    hidesFinish: true,
  },
  { name: 'amazon-bedrock', spellings: /^(?:chat_bedrock_converse|(?:amazon-)?bedrock|aws)$/ },
  { name: 'google-vertex', spellings: /^google-vertex/, hidesFinish: true },
];

export const providerSpelled = (spelling: string): Provider | undefined =>
  PROVIDERS.find(({ spellings }) => spellings.test(spelling));

/** Routes at these addresses are known by their provider's name, which stored stamps and health records hold. */
export const USUAL_URL = /^https:\/\/(?:api\.groq\.com|openrouter\.ai\/api|api\.x\.ai)(?:\/v1)?\/?$/;
