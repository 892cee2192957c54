import { classifyFailure, createFallbacks, resolveRole } from 'fallchain';
import { median, printTable, rounded } from './support/table.ts';

const ROUNDS = 3;
/** Each opens something that it never closes, or nearly matches a rule. */
const UNITS = [
  '[',
  '{"error":',
  'data: x\n',
  '1',
  ' ',
  '/',
  '*',
  '<title',
  'model ',
  'in 1s ',
  '**a**: b\n',
  '# ',
];

const { config } = createFallbacks({});
const PARSERS = {
  'Error body': (body) => classifyFailure({ status: 400, body }),
  'Message in a JSON body': (message) => classifyFailure({ status: 400, body: { error: { message } } }),
  'Retry hint': (hint) => classifyFailure({ status: 429, headers: { 'retry-after': hint } }),
  Selector: (text) => createFallbacks({ chains: [{ id: 'Auto', entries: [`a/${text}`] }], logger: {} }),
  'Config key': (key) => createFallbacks({ [key]: 1, logger: {} }),
  'Role header': (prompt) => resolveRole(config, { prompt }),
};

function millisecondsFor(parse, text) {
  const start = performance.now();
  try {
    parse(text);
  } catch (error) {
    if (error.code !== 'INVALID_CONFIG') throw error;
  }
  return performance.now() - start;
}

function slowestAt(bytes, parse) {
  const times = UNITS.map((unit) => {
    const text = `${unit.repeat(bytes / unit.length)}!`;
    return median(Array.from({ length: ROUNDS }, () => millisecondsFor(parse, text)));
  });
  return rounded(Math.max(...times));
}

export function parsers() {
  printTable(
    `ms for the slowest of ${UNITS.length} hostile texts`,
    Object.entries(PARSERS).map(([Parser, parse]) => ({
      Parser,
      '1 MB': slowestAt(1e6, parse),
      '10 MB': slowestAt(1e7, parse),
    })),
  );
}
