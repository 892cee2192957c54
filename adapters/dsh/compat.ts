/** Every difference between dsh versions, told apart by feature. */
import type { Context } from '@deepseek-ai/cordis';
import type { Message, MessageSource } from '@deepseek-ai/dsh-llm';
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session';
import type { SettingsProvider } from '@deepseek-ai/dsh-settings';
import type { SubagentStartRequest } from '@deepseek-ai/dsh-subagent';
import type Schema from '@deepseek-ai/schemastery';

export const PLUGIN = 'fallchain';
const FIRST_LOG_WITH_NAMED_KINDS = 4;

/** Subscribes to an event that the typed host may not have. */
function listen(ctx: Context, event: string, listener: () => void): void {
  (ctx.on as (event: string, listener: () => void) => unknown)(event, listener);
}

/** `llm/models-updated` is new by 0.2.2. Before it, a provider's models change with its settings. */
export function onCatalogChange(ctx: Context, listener: () => void): void {
  for (const event of ['llm/adapters-updated', 'llm/models-updated', 'settings/updated'])
    listen(ctx, event, listener);
}

/** Only a host that has a store for credentials says this. */
export function onCredentialChange(ctx: Context, listener: () => void): void {
  listen(ctx, 'credentials/updated', listener);
}

/** From 0.1.7 there are no settings sections: a plugin's settings are its row's volatile fields. */
export const hasSections = (settings: Partial<SettingsProvider>): boolean =>
  typeof settings.register === 'function';

export const liveField = (field: Schema & { volatile?(): Schema }): Schema => field.volatile?.() ?? field;

export function onRowChange(ctx: Context, listener: () => void): void {
  listen(ctx, 'loader/volatile-update', listener);
}

/** The row's present values. A volatile field is a reference, and is there even when it is unset. */
export function readRow(row: object | undefined): Record<string, unknown> {
  const values = Object.entries(row ?? {}).map(([key, field]) => [
    key,
    typeof field?.get === 'function' ? field.get() : field,
  ]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** The events that a session wrote itself, without those it was forked from. `ownEvents` is there by 0.1.5. */
export function ownEvents(session: Session & { ownEvents?(): SessionEvent[] }): readonly SessionEvent[] {
  return session.ownEvents?.() ?? allEvents(session).slice(session.header.seedLength ?? 0);
}

/** 0.1.2 renames `events`. */
export const allEvents = (
  session: Session & { snapshotEvents?(): SessionEvent[] },
): readonly SessionEvent[] => session.snapshotEvents?.() ?? session.events;

/** From 0.2.0 a tool's result is a message of its own role, and no longer a block. */
export const isToolResult = ({ role, content }: Message): boolean =>
  (role as string) === 'tool' || content.some(({ type }) => type === 'tool-result');

/** A projection's schemas and view, under their names before 0.1.1 and since. */
export function projectionShape<State, View, StateSchema, ViewSchema>(
  stateSchema: StateSchema,
  viewSchema: ViewSchema,
  view: (state: State) => View,
): { schema: ViewSchema; view(state: State): View } {
  const newer = { stateSchema, wire: { viewSchema, view } };
  return { schema: viewSchema, view, ...newer };
}

/** Log format 4 refuses the kind `plugin`, and the older formats refuse any other. */
export function noticeSource(session: Pick<Session, 'header'>, summary: string): MessageSource {
  const origin =
    session.header.version >= FIRST_LOG_WITH_NAMED_KINDS
      ? { kind: `plugin:${PLUGIN}` }
      : { kind: 'plugin', plugin: PLUGIN };
  return { ...origin, form: 'notice', summary } as MessageSource;
}

/** Who wrote a role notice, as each log format names this plugin and dsh-llm-fallbacks. */
const NOTICE_AUTHORS: ReadonlySet<string | undefined> = new Set([
  ...[PLUGIN, 'dsh-llm-fallbacks'].flatMap((plugin) => [plugin, `plugin:${plugin}`]),
  'llm-fallbacks-role-notice',
]);

/** The summary of a role notice. From 0.2.0 a message may have no source. */
export function noticeSummary(
  source: { kind: string; plugin?: string; summary?: string } | undefined,
): string | undefined {
  return NOTICE_AUTHORS.has(source?.plugin ?? source?.kind) ? source?.summary : undefined;
}

/** `agentPreset` is new in 0.2.1. */
export type DispatchRequest = SubagentStartRequest & { agentPreset?: string };
type Rewrite = (backend: string, request: DispatchRequest) => DispatchRequest;
type RewriteArguments = (args: unknown[], rewrite: Rewrite) => unknown[];

/** From 0.2.2-rc.2 the request's fields stand on the spec itself. */
const inSpec: RewriteArguments = ([first, ...rest], rewrite) => {
  const spec = first as DispatchRequest & { provider: string; request?: DispatchRequest };
  const { provider, request } = spec;
  return [request ? { ...spec, request: rewrite(provider, request) } : rewrite(provider, spec), ...rest];
};

/** The methods that start a child. 0.2.1 replaces the first two with the third. */
export const DISPATCH_METHODS: ReadonlyMap<PropertyKey, RewriteArguments> = new Map([
  [
    'start',
    ([backend, request, ...rest], rewrite) => [
      backend,
      rewrite(backend as string, request as DispatchRequest),
      ...rest,
    ],
  ],
  ['startContinuable', inSpec],
  ['startActivation', inSpec],
]);
