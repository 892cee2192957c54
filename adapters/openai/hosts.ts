const OPENAI_HOST = /(?:^|\.)api\.openai\.com$/;
const AZURE_HOST =
  /\.(?:(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)|api\.cognitive\.microsoft\.com)$/;

function hostMatches(url: string, host: RegExp): boolean {
  const parsed = URL.parse(url);
  return parsed?.protocol === 'https:' && host.test(parsed.hostname);
}

export const isOpenAiUrl = (url: string): boolean => hostMatches(url, OPENAI_HOST);

export const isAzureUrl = (url: string): boolean => hostMatches(url, AZURE_HOST);
