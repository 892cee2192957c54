import { contentHasImage, type Message } from '@deepseek-ai/dsh-llm';
import type { Route } from '../../src/internal.ts';
import type { ModelInfo } from './catalog.ts';

export const TAKES_NO_IMAGES = 'takes no images';

const verdicts = new WeakMap<Message, boolean>();

function hasImage(message: Message): boolean {
  if (!verdicts.has(message)) verdicts.set(message, contentHasImage(message.content));
  return verdicts.get(message) === true;
}

const takesImages = ({ target }: Route<ModelInfo>): boolean | undefined =>
  target?.inputModalities?.includes('image');

/** With no route that takes images, none is passed over, and dsh deals with them as it does for a bare model. */
export const isPassedOverForImages = (
  route: Route<ModelInfo>,
  routes: readonly Route<ModelInfo>[],
  messages: readonly Message[],
): boolean => takesImages(route) === false && routes.some(takesImages) && messages.some(hasImage);
