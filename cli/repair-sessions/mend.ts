import { isObject, read, readString } from '../../src/classify/read.ts';

export type Damage = 'descriptor-version' | 'source-kind' | 'switch-row';

/** The kinds that dsh's migration to format 3 accepts. That list is frozen, and dsh does not export it. */
const KNOWN_KINDS = new Set([
  ...['user', 'plugin', 'model', 'tool', 'agent-instructions', 'session-reference', 'team-message', 'goal'],
  ...['skill-invocation', 'skill-catalog', 'coordinator', 'subagent-report', 'subagent-settled', 'webhook'],
  'agent-message',
]);
const PLAIN_FORMS = ['instructions', 'catalog', 'relay', 'recall'];
const MESSAGE_LISTS = new Map([
  ['agent/inbox/spliced', 'inserted'],
  ['session/title-llm-request', 'messages'],
]);

const isSection = (section: unknown): boolean =>
  readString(section, 'name') !== '' && typeof read(section, 'text') === 'string';

/** How the message is shown, as far as a plugin's source may say it. */
function formOf({ form, summary, sections }: Record<string, unknown>): object {
  if (form === 'notice' && typeof summary === 'string') return { form, summary };
  if (form === 'snapshot' && Array.isArray(sections) && sections.every(isSection))
    return { form, sections: sections.map(({ name, text }) => ({ name, text })) };
  return PLAIN_FORMS.includes(form as string) ? { form } : {};
}

function mendSource(message: unknown): boolean {
  const source = read(message, 'source') as Record<string, unknown>;
  const kind = readString(source, 'kind');
  // dsh takes the plugin `compact` for its own compaction, with ids that such a message lacks.
  if (kind === '' || kind === 'compact' || KNOWN_KINDS.has(kind)) return false;
  Object.assign(message as object, { source: { kind: 'plugin', plugin: kind, ...formOf(source) } });
  return true;
}

function messagesOf(type: string, data: unknown): unknown[] {
  if (type === 'user/message') return [data];
  const key = MESSAGE_LISTS.get(type);
  const list = key && read(data, key);
  return Array.isArray(list) ? list : [];
}

/** Changes a damaged row in place, and names the damage. dsh's loader then judges the result. */
export function mend(value: unknown): Damage | undefined {
  if (!isObject(value)) return undefined;
  const row = value as Record<string, unknown>;
  const { type, data, seq } = row;
  if (type === 'subagent/descriptor' && read(data, 'version') === 2) {
    Object.assign(data as object, { version: 3 });
    return 'descriptor-version';
  }
  if (type === 'fallbacks/switch') {
    // A command row keeps the place and the data, and is never sent to a model.
    const name = 'fallbacks-switch';
    row.type = 'command/run';
    row.data = {
      commandId: `${name}-${seq}`,
      name,
      args: ` ${JSON.stringify(data)}`,
      source: { kind: 'user' },
    };
    delete row.ignorable;
    return 'switch-row';
  }
  return messagesOf(String(type), data).filter(mendSource).length > 0 ? 'source-kind' : undefined;
}
