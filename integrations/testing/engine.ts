import { head } from './actions.ts';
import type { Incoming } from './incoming.ts';
import { plan } from './plan.ts';
import { type Playback, play, type Sink } from './play.ts';
import { readResume } from './resume.ts';
import { answer } from './steps.ts';
import type { FixedStep, MockControls, MockOptions, MockRequest, Scripts, Step } from './types.ts';
import { anthropic } from './wires/anthropic.ts';
import { gemini } from './wires/gemini.ts';
import { openaiChat } from './wires/openai-chat.ts';
import { openaiResponses } from './wires/openai-responses.ts';
import { OTHER_MODELS } from './wires/other-models.ts';

const WIRES = [openaiChat, openaiResponses, anthropic, gemini, ...OTHER_MODELS];

function refuse(status: number, reason: string, sink: Sink): Playback {
  const body = { error: { type: 'invalid_request_error', message: `fallchain/testing: ${reason}` } };
  return play([head(status, false), JSON.stringify(body)], sink, { wrote() {}, over() {} });
}

/** Scripts, records and answers requests. A transport only moves the bytes. */
export class Engine implements MockControls {
  url = 'http://mock.invalid';
  openResponses = 0;
  readonly #record: boolean;
  readonly #scripts = new Map<string, { steps: readonly Step[]; used: number }>();
  readonly #counts = new Map<string, number>();
  readonly #waiting = new Set<{ model?: string; resolve(request: MockRequest): void }>();
  #requests: MockRequest[] = [];
  #serial = 0;

  constructor(scripts: Scripts, { record = true }: MockOptions) {
    this.#record = record;
    this.script(scripts);
  }

  script(scripts: Scripts): void {
    for (const [model, script] of Object.entries(scripts)) {
      const steps = [script].flat();
      if (!steps.length) throw new RangeError(`The script for "${model}" has no steps`);
      this.#scripts.set(model, { steps, used: 0 });
    }
  }

  requests(model?: string): MockRequest[] {
    if (!this.#record) throw new Error('This mock keeps only counts, because it was made with record: false');
    return this.#requests.filter((request) => model === undefined || request.model === model);
  }

  count(model?: string): number {
    if (model !== undefined) return this.#counts.get(model) ?? 0;
    return [...this.#counts.values()].reduce((sum, count) => sum + count, 0);
  }

  nextRequest(model?: string): Promise<MockRequest> {
    return new Promise((resolve) => this.#waiting.add({ model, resolve }));
  }

  clear(): void {
    this.#scripts.clear();
    this.#counts.clear();
    this.#requests = [];
  }

  serve(incoming: Incoming, sink: Sink): Playback {
    const { pathname } = new URL(incoming.url);
    const wire = WIRES.find(({ path }) => path.test(pathname));
    if (!wire) return refuse(404, `no wire is served at ${pathname}`, sink);
    const { body } = incoming;
    const fromPath = wire.path.exec(pathname)?.groups;
    const model: unknown = fromPath?.model ?? body?.model;
    if (!body || typeof model !== 'string') return refuse(400, 'the body must be JSON with a model', sink);

    const { promise: closed, resolve } = Promise.withResolvers<void>();
    const stream = 'frames' in wire && Boolean(fromPath?.stream ?? body.stream);
    const progress = { at: Date.now(), chunksSent: 0, hungUp: false, closed };
    const resume = readResume(body);
    const request: MockRequest = { ...incoming, model, wire: wire.name, stream, body, resume, ...progress };
    this.#note(request);
    const actions = plan(this.#nextStep(request), wire, request, ++this.#serial);
    this.openResponses++;
    return play(actions, sink, {
      wrote: () => request.chunksSent++,
      over: (hungUp) => {
        this.openResponses--;
        request.hungUp = hungUp;
        resolve();
      },
    });
  }

  #note(request: MockRequest): void {
    this.#counts.set(request.model, this.count(request.model) + 1);
    if (this.#record) this.#requests.push(request);
    for (const waiter of this.#waiting) {
      if (waiter.model !== undefined && waiter.model !== request.model) continue;
      this.#waiting.delete(waiter);
      waiter.resolve(request);
    }
  }

  #nextStep(request: MockRequest): FixedStep {
    const script = this.#scripts.get(request.model);
    if (!script) return answer();
    let step = script.steps[Math.min(script.used++, script.steps.length - 1)];
    while (typeof step === 'function') step = step(request);
    if (typeof step === 'string') return answer({ text: step });
    if (!step?.type)
      throw new TypeError(`The script for "${request.model}" gave something that is not a step`);
    return step;
  }
}
