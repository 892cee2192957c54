import { timeLimitShape } from './policy.ts';
import { requestOptions } from './request-options.ts';
import { optional, section } from './structure.ts';
import { flag, name, positiveNumber, wholeNumber } from './values.ts';

export const routeSettingsShape = {
  id: optional(name, 'Tells two routes with the same provider and model apart.'),
  contextWindow: optional(wholeNumber(1), "The model's context window, in tokens."),
  maxOutputTokens: optional(wholeNumber(1), 'The most output tokens to ask this route for.'),
  ...timeLimitShape,
  weight: optional(positiveNumber, "A pool member's share of the load. 1 by default."),
  vectorSpace: optional(name, 'Embedding models with the same vector space may stand in for each other.'),
  requireFinish: optional(flag, 'False accepts a stream that ends without a finish marker.'),
  options: optional(requestOptions, "Request options for this route alone, in the host's own spelling."),
};

export const routeSettingsSchema = section(routeSettingsShape);
