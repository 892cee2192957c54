import type { Context } from '@deepseek-ai/cordis';
import { parse } from 'yaml';
import { describePolicyValue } from '../../src/config/policy.ts';
import type { Policy } from '../../src/index.ts';
import { COMMAND } from './announce.ts';
import type { LiveConfig } from './config.ts';
import { NAMESPACE } from './settings.ts';

/** A row of dsh-tui's `/settings`. `parse` returns undefined for text that cannot be saved. */
interface Field {
  path: string[];
  label: string;
  descriptions: { zh: string };
  kind: 'text' | 'number' | 'boolean' | 'select';
  hint?: string;
  options?: { value: string; label: string }[];
  format(value: unknown): string;
  parse?(text: string): { kind: 'set'; value: unknown } | { kind: 'clear' } | undefined;
}

interface Registry {
  register(contribution: object): unknown;
}

const named = (key: string, label: string, zh: string): Pick<Field, 'path' | 'label' | 'descriptions'> => ({
  path: [key],
  label,
  descriptions: { zh },
});

/** A row is one line, so a structure is edited as flow YAML, of which JSON is a part. */
const structure = (key: string, label: string, zh: string, hint: string): Field => ({
  ...named(key, label, zh),
  kind: 'text',
  hint,
  format: (value) => (value == null ? '' : typeof value === 'string' ? value : JSON.stringify(value)),
  parse(text) {
    try {
      const value: unknown = parse(text, { logLevel: 'error' });
      return value === null || value === 'default' ? { kind: 'clear' } : { kind: 'set', value };
    } catch {
      return undefined;
    }
  },
});

const CODES_HINT = '[AUTH, QUOTA, 503], all, or default';
const TIME_HINT = 'Milliseconds, a time such as 20s, or off';

function fieldsOf(config: LiveConfig): Field[] {
  // The section holds no defaults, so a policy row shows the value in force.
  const shown = (key: keyof Policy) => (value: unknown) =>
    describePolicyValue(key, value ?? config.current.policy[key]);
  const policy = (
    kind: Field['kind'],
    key: keyof Policy,
    label: string,
    zh: string,
    values?: string[],
  ): Field => ({
    ...named(key, label, zh),
    kind,
    format: shown(key),
    ...(values && { options: values.map((value) => ({ value, label: value })) }),
  });
  const policyText = (key: keyof Policy, label: string, zh: string, hint: string): Field => ({
    ...structure(key, label, zh, hint),
    format: shown(key),
  });
  return [
    structure('chains', 'Chains', '降级链', '[{ id: Auto, entries: [provider/model, ...] }]'),
    structure('roles', 'Roles', '角色', '{ list: [{ id: reviewer, persona: ..., chain: Auto }] }'),
    structure('delegation', 'Delegation', '委派', '{ model: ..., fallback_providers: [provider/model] }'),
    structure('tz', 'Time zone', '时区', 'Asia/Shanghai'),
    policyText('triggerCodes', 'Codes that switch', '触发切换的错误码', CODES_HINT),
    policyText('cooldownMs', 'Cooldown', '冷却时间', 'Milliseconds, or a time such as 5m'),
    policy('select', 'recovery', 'Recovery', '恢复方式', ['timer', 'half-open', 'adaptive']),
    policy('select', 'revertPolicy', 'Return to a route', '回切策略', ['cooldown-expiry', 'never']),
    policyText('maxSwitchesPerStep', 'Switches per step', '每步最多切换次数', 'A number, or default'),
    policy('number', 'retries', 'Retries on one route', '同一路由重试次数'),
    policyText(
      'hedgeAfterMs',
      'Start a backup beside a silent route',
      '无响应时并行启动备用路由',
      'auto, off, or 20s',
    ),
    policyText('firstOutputTimeoutMs', 'First-output limit', '首个输出时限', TIME_HINT),
    policyText('idleTimeoutMs', 'Idle limit', '空闲时限', TIME_HINT),
    policyText('deadlineMs', 'Limit for a whole call', '整次调用时限', TIME_HINT),
    policy('select', 'commit', 'Commit to a route at', '确定路由的时机', ['first-output', 'complete']),
    policy('select', 'presets', 'Bundled roles', '内置角色', ['bundled', 'none']),
    policy('boolean', 'requireOfficialTail', 'End in an official model', '链尾须为官方模型'),
  ];
}

const CONFIG_TOPIC = {
  name: 'config',
  description: 'Show the chains, roles and policy in force',
  descriptions: { zh: '查看当前生效的降级链、角色和策略' },
};

/** Adds the `/settings` section and completion for `/fallbacks`, where dsh-tui is mounted. */
export function contributeToTui(ctx: Context, config: LiveConfig): void {
  const contribute = (service: string, contribution: object): void => {
    ctx.inject([service], (scoped) => void (Reflect.get(scoped, service) as Registry).register(contribution));
  };
  contribute('tuiSettingsSections', {
    ns: NAMESPACE,
    title: 'Fallbacks',
    descriptions: { zh: '模型降级' },
    fields: fieldsOf(config),
  });
  contribute('tuiCommandTrees', {
    root: COMMAND,
    descriptions: { zh: '查看本会话的降级链、冷却中的路由和切换记录' },
    children: (path: readonly string[]) => (path.length === 1 ? [CONFIG_TOPIC] : []),
  });
}
