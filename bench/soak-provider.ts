// A thread of its own. On the clients' busy event loop, the server would take over 10 s to accept 500 sockets.
import { parentPort, workerData } from 'node:worker_threads';
import * as steps from 'fallchain/testing';
import { seededRandom } from '../test/support/random.ts';
import { MODELS } from './support/simulate.ts';

const BEFORE_OUTPUT = [
  steps.overloaded(),
  steps.httpError(500),
  steps.rateLimit({ retryAfterMs: 20 }),
  steps.contextOverflow(),
  steps.streamError('preamble'),
  steps.cut('preamble'),
  steps.reset(),
  steps.empty(),
];

const random = seededRandom(1);
const cutRequests = new Set();

/** The last model always serves. The others fail one request in five, and now and then hang or break off. */
function behave(request) {
  const index = Number(/request (\d+)/.exec(request.rawBody)[1]);
  const text = `Answer to ${index}.`;
  const luck = request.model === MODELS.at(-1) ? 1 : random();
  if (luck < 0.001 && workerData.stalls) return steps.stall('preamble');
  if (luck < 0.01) {
    cutRequests.add(index);
    return steps.cut('text', { text });
  }
  return luck < 0.2 ? BEFORE_OUTPUT[Math.floor(random() * BEFORE_OUTPUT.length)] : text;
}

const scripts = Object.fromEntries(MODELS.map((model) => [model, behave]));
const mock = await steps.startMockProvider(scripts, { record: false });

parentPort.on('message', () => {
  const { url, openConnections, openResponses } = mock;
  parentPort.postMessage({ url, openConnections, openResponses, calls: mock.count(), cutRequests });
});
