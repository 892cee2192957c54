import { createUserMessage } from '@deepseek-ai/dsh-llm';
import { answer, startMockProvider } from 'fallchain/testing';
import { startHost, turn } from '../host.ts';

export const SWITCH = { from: 'mock/A', to: 'mock/B', reason: 'trigger-code' };
export const NOTE = { kind: 'weather-note', form: 'notice', summary: 'Rain' };

/** Has the real dsh 0.1.0-rc.8 write a sound session, and others with each kind of damage. Returns their ids. */
export async function writeOldSessions(home: string) {
  const delegate = answer({
    toolCalls: [{ name: 'subagent', input: { description: 'Look', prompt: 'Look' } }],
  });
  const mock = await startMockProvider({ B: [delegate, 'Seen.'] });
  const host = await startHost({ url: mock.url, home, plugin: null });
  const agentOn = (model) => host.agent({ provider: 'mock', model });

  async function session(between) {
    const agent = await agentOn('A');
    await turn(agent, 'First question');
    await between(agent);
    await host.ctx.sessions.flush(agent.session);
    await turn(agent, 'Last question');
    return agent.session.id;
  }
  async function addNote(agent, source = NOTE) {
    agent.followup(createUserMessage({ content: [{ type: 'text', text: 'It rains' }], source }));
    await agent.whenIdle();
  }
  const addSwitch = (agent) => agent.session.append('fallbacks/switch', SWITCH);

  const ids = {
    sound: await session(() => {}),
    note: await session(addNote),
    switched: await session(addSwitch),
    both: await session((agent) => addNote(agent).then(() => [addSwitch(agent), addSwitch(agent)])),
    foreign: await session((agent) => [addSwitch(agent), agent.session.append('other/row', {})]),
  };
  host.ctx.on('agent/created', ({ agent }) => {
    if (agent.session.header.origin === 'subagent') ids.child = agent.session.id;
  });
  await turn(await agentOn('B'));
  await host.stop();
  await mock.close();
  return ids;
}
