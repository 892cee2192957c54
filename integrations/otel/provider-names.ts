/** The conventions' well-known providers, with the names that hosts and config files give them. */
const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  anthropic: [],
  'aws.bedrock': [
    'bedrock',
    'amazon-bedrock',
    'bedrock-converse',
    'chat-bedrock-converse',
    'bedrock-mantle',
    'aws',
  ],
  'azure.ai.inference': ['azure-ai'],
  'azure.ai.openai': ['azure', 'azure-openai'],
  cohere: [],
  deepseek: ['deepseek-official'],
  'gcp.gemini': ['google', 'gemini', 'google-genai', 'google-generative-ai'],
  'gcp.vertex_ai': ['vertex', 'vertex-ai', 'google-vertex', 'google-vertexai', 'google-vertexai-web'],
  groq: [],
  'ibm.watsonx.ai': ['watsonx', 'ibm'],
  mistral_ai: ['mistral'],
  openai: [],
  perplexity: [],
  x_ai: ['xai-responses'],
};

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');

const WELL_KNOWN = new Map(
  Object.entries(SPELLINGS).flatMap(([name, others]) =>
    [name, ...others].map((spelling) => [lettersOf(spelling), name]),
  ),
);

export function providerNameOf(provider: string, site: string | undefined): string {
  // The AI SDK calls Gemini `google` on Vertex too.
  const name = site?.endsWith('aiplatform.googleapis.com') ? 'vertex' : provider;
  return WELL_KNOWN.get(lettersOf(name)) ?? provider;
}
