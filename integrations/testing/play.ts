import type { Action } from './actions.ts';

/** A transport's side of one response. */
export interface Sink {
  head(status: number, headers: Record<string, string>): void;
  /** Returns a promise when the client has to catch up first. */
  write(chunk: string): Promise<unknown> | undefined;
  end(): void;
  destroy(): void;
}

export interface Playback {
  /** Tells the response that its client has gone. Does nothing once it is over. */
  hangUp(): void;
}

export interface Progress {
  wrote(): void;
  over(hungUp: boolean): void;
}

export function play(actions: Iterable<Action>, sink: Sink, progress: Progress): Playback {
  let over = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function finish(hungUp: boolean): void {
    if (over) return;
    over = true;
    clearTimeout(timer);
    progress.over(hungUp);
  }

  // The global timer is looked up each time, so that fake timers apply.
  function sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      timer = setTimeout(resolve, ms);
    });
  }

  async function run(): Promise<void> {
    for (const action of actions) {
      if (typeof action === 'string') {
        progress.wrote();
        const drained = sink.write(action);
        if (drained) await drained;
      } else if (action.do === 'head') sink.head(action.status, action.headers);
      else if (action.do === 'wait') await sleep(action.ms);
      else if (action.do === 'stall') return;
      else {
        finish(false);
        return sink.destroy();
      }
      if (over) return;
    }
    finish(false);
    sink.end();
  }

  // A fault in a script must not pass for a provider's: it surfaces as an unhandled rejection.
  run().catch((error: unknown) => {
    finish(false);
    sink.destroy();
    throw error;
  });
  return { hangUp: () => finish(true) };
}
