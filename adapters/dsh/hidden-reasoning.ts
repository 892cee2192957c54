/** llm-pi-ai reports no reasoning tokens. Hidden reasoning shows as more output tokens than the text can account for. */
import type { ContentBlock, TokenUsage } from '@deepseek-ai/dsh-llm';

/** Room for what frames a block, such as a tool call's markup. */
const TOKENS_AROUND_BLOCK = 50;

/** No token is shorter than a byte. */
export function mostTokensIn(block: ContentBlock): number {
  const written =
    block.type === 'tool-call' ? block.name + block.arguments : 'text' in block ? block.text : '';
  return Buffer.byteLength(written) + TOKENS_AROUND_BLOCK;
}

/** `mostTokens` is 0 while no block has ended, and then nothing can be told. */
export const unseenTokens = ({ outputTokens }: TokenUsage, mostTokens: number): number =>
  mostTokens > 0 ? Math.max(outputTokens - mostTokens, 0) : 0;
