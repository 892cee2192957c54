import type { Logger } from '../../src/logger.ts';

/** Tells the user once that Redis is away, and once that it is back. */
export class Outage {
  #logger: Logger | undefined;
  #reason: string | undefined;

  get isOn(): boolean {
    return this.#reason !== undefined;
  }

  /** The latest logger is the one used, so wrappers built per request add nothing. */
  attach(logger: Logger): void {
    const isUntold = this.isOn && !this.#logger;
    this.#logger = logger;
    if (isUntold) this.#tell();
  }

  begin(reason: string): void {
    if (this.isOn) return;
    this.#reason = reason;
    this.#tell();
  }

  end(): void {
    if (this.isOn) this.#logger?.info('Redis is back, and health is shared again');
    this.#reason = undefined;
  }

  #tell(): void {
    this.#logger?.warn(`Redis is unavailable (${this.#reason}); this instance goes on with its own health`);
  }
}
