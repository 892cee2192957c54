// Opens each session under a root with dsh's own loader, and prints its events or why it was refused.
import { Context } from '@deepseek-ai/cordis';
import Persistence from '@deepseek-ai/dsh-session-persistence-jsonl';

const [root, ...ids] = process.argv.slice(2);
const ctx = new Context();
await ctx.plugin(Persistence, { root });
const results = [];
for (const id of ids) {
  try {
    const handle = await ctx.sessionPersistence.open(id, 'read');
    results.push({ events: (await handle.read()).events });
    await handle.close();
  } catch (error) {
    results.push({ refusal: error.message });
  }
}
console.log(JSON.stringify(results));
await ctx.fiber.dispose();
