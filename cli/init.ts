import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { CommandError, EXIT } from './failure.ts';
import type { Report } from './output.ts';

const SCHEMA = join('fallchain', 'schema.json');

const WRITE_FAULTS: Readonly<Record<string, string>> = {
  EEXIST: 'it already exists, and init overwrites nothing',
  ENOENT: 'its folder does not exist',
  EACCES: 'permission is denied',
};

const STARTER = `
# After an edit:      npx fallchain check
# Try every route:    npx fallchain check --live
# See what is used:   npx fallchain explain
fallbacks:
  chains:
    # A request takes the first entry that is healthy, and moves on when one fails.
    - id: Auto
      entries:
        - openai/gpt-5-mini # provider/model
        - deepseek/deepseek-chat
      # Other entries for part of the week. A custom slot needs tz, below.
      # timeSlots:
      #   - { kind: custom, name: night, start: '22:00', end: '06:00', chain: [deepseek/deepseek-chat] }

  # OpenAI-compatible endpoints, for check --live and fallbackClient.
  # keyEnv names the environment variable that holds the key.
  providers:
    openai:
      baseUrl: https://api.openai.com/v1
      keyEnv: OPENAI_API_KEY
    deepseek:
      baseUrl: https://api.deepseek.com/v1
      keyEnv: DEEPSEEK_API_KEY

  # Further tries on a route before moving on.
  retries: 0

  # A backup starts beside a route that is unusually silent. To bound a whole call as well:
  # deadlineMs: 2m

  # The time zone of custom slots.
  # tz: Europe/Berlin

  # Subagent roles, and what subagents fall back to.
  # roles:
  #   list:
  #     - { id: reviewer, persona: Reviews code, chain: Auto }
  # delegation:
  #   fallback_providers: [deepseek/deepseek-chat]
`;

/** The installed schema as an editor finds it from `file`, or else the place where an install would put it. */
function schemaPath(file: string): string {
  const folders = createRequire(file).resolve.paths('fallchain') ?? [];
  const installed = folders.map((folder) => join(folder, SCHEMA)).find((path) => existsSync(path));
  const path = relative(dirname(file), installed ?? resolve('node_modules', SCHEMA)).replaceAll(sep, '/');
  return path.startsWith('../') ? path : `./${path}`;
}

export async function init(file: string): Promise<Report> {
  if (/\.json$/i.test(file)) {
    throw new CommandError(
      'USAGE',
      'The starter file is YAML with comments, so its name should end in .yaml.',
    );
  }
  const text = `# yaml-language-server: $schema=${schemaPath(resolve(file))}${STARTER}`;
  await writeFile(file, text, { flag: 'wx' }).catch(({ code = '' }: NodeJS.ErrnoException) => {
    throw new CommandError('CANNOT_WRITE', `Cannot write ${file}: ${WRITE_FAULTS[code] ?? code}.`);
  });
  return {
    exitCode: EXIT.ok,
    data: { file },
    blocks: [`Wrote ${file}. Put your own models in it, then try them with: fallchain check --live`],
  };
}
