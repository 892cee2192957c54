import { configSchema } from './schema/config.ts';
import type { JsonSchema } from './schema/schema.ts';
import { isMapping } from './schema/structure.ts';

/** Moves each named part to `definitions`, and leaves a reference in its place. */
function hoisted(node: unknown, definitions: JsonSchema): unknown {
  if (Array.isArray(node)) return node.map((item) => hoisted(item, definitions));
  if (!isMapping(node)) return node;
  const { definition, ...rest } = node;
  const json = Object.fromEntries(
    Object.entries(rest).map(([key, part]) => [key, hoisted(part, definitions)]),
  );
  if (typeof definition !== 'string') return json;
  definitions[definition] = json;
  return { $ref: `#/$defs/${definition}` };
}

/** The JSON Schema of a config file, for editors. */
export function configJsonSchema(): JsonSchema {
  const definitions: JsonSchema = {};
  const config = hoisted(configSchema.json, definitions) as { properties: JsonSchema };
  const atTop = Object.keys(config.properties).map((name) => [
    name,
    { $ref: `#/$defs/config/properties/${name}` },
  ]);
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'fallchain config',
    description: 'The keys stand at the top or under "fallbacks". Other top-level sections are left alone.',
    type: 'object',
    properties: {
      fallbacks: {
        description: 'The config, in a file that other tools share.',
        anyOf: [{ $ref: '#/$defs/config' }, { type: 'null' }],
      },
      ...Object.fromEntries(atTop),
    },
    $defs: { config, ...definitions },
  };
}
