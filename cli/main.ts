#!/usr/bin/env node
import { CommanderError } from 'commander';
import { CommandError, EXIT, reportOfError } from './failure.ts';
import { print } from './output.ts';
import { createProgram } from './program.ts';

process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop early on purpose.
  if (code === 'EPIPE') return;
  print(reportOfError(new CommandError('CANNOT_WRITE', `Cannot write the output: ${code}.`)), false);
});

try {
  await createProgram().parseAsync();
} catch (error) {
  // Commander has already printed the help or the version.
  if (error instanceof CommanderError && /^commander\.(help|version)/.test(error.code)) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.cannotRun;
  } else {
    // The flags may be what failed to parse.
    print(reportOfError(error), process.argv.includes('--json'));
  }
}
