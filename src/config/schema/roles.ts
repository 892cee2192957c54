import { entriesSchema } from './entry.ts';
import { isHarmless } from './routing-keys.ts';
import { either, noted, type Output, Schema } from './schema.ts';
import { isBlank, listOf, optional, section } from './structure.ts';
import { anything, name, text } from './values.ts';

export const ROLE_ID = /^[a-z0-9-]{1,32}$/;

/** Null when entries were written and every one was skipped, which must not pass for having no chain. */
const ownEntries = new Schema(entriesSchema.json, (value, path, reading) => {
  const entries = entriesSchema.read(value, path, reading);
  return entries?.length === 0 && ![value].flat().every(isBlank) ? null : entries;
});

const isId = (value: unknown): boolean => typeof value !== 'object';

const role = noted(
  section(
    {
      id: noted(name, {
        description: '1 to 32 lower-case letters, digits or hyphens.',
        pattern: ROLE_ID.source,
      }),
      persona: optional(text, "Added to the child's system prompt."),
      description: optional(text, 'Tells a dispatching model when to choose the role.'),
      chain: optional(either(isId, name, ownEntries), "A chain's id, or a list of the role's own entries."),
      fallback: optional(
        name,
        'The chain that follows the role\'s own entries, or "none". Auto by default, also written "inherit-root".',
      ),
    },
    // dsh-llm-fallbacks stores these and never acts on them.
    { isForeign: (key) => ['prompt', 'permissions', 'label'].includes(key), isHarmless },
  ),
  { definition: 'role' },
);

export type WrittenRole = Output<typeof role>;

const list = listOf(role);

export const rolesSchema = either(
  Array.isArray,
  noted(list, { type: 'array' }),
  section(
    {
      list: optional(list, 'The roles.'),
      rules: optional(anything, 'From dsh-llm-fallbacks. Has no effect.'),
    },
    // A role that has lost its dash or its "list:" would otherwise be dropped.
    {
      isHarmless: (key, value) => key === 'default' || (typeof value !== 'object' && isHarmless(key, value)),
    },
  ),
);
