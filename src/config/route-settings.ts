import { routeSettingsSchema } from './schema/route-settings.ts';
import type { RouteSettings } from './types.ts';

/** The settings beside a model object in an inline chain. */
export function parseRouteSettings(input: unknown): RouteSettings {
  return routeSettingsSchema.parse(input ?? {});
}
