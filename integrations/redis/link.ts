import { callHook } from '../../src/logger.ts';
import { driverOf } from './client.ts';
import { listenTo } from './client-events.ts';
import type { Driver, RedisClient } from './driver.ts';
import { type Change, Exchange, type News, reasonOf, START } from './exchange.ts';
import { Outage } from './outage.ts';
import { Outbox } from './outbox.ts';
import { Subscriber } from './subscriber.ts';

/** A reply that takes longer is an outage, and its times are too old to use. */
export const SLOW_MS = 1_000;
/** How often Redis is read while it is failing, or while no news can be heard. */
const POLL_MS = 1_000;
/** How often it is read otherwise, in case the subscription has died in silence. */
const HEARTBEAT_MS = 15_000;
/** News in a flood is fetched this often at most. */
const NEWS_GAP_MS = 20;

export interface LinkListener {
  onNews(news: News): void;
  /** Everything is sent and read, or for now cannot be. */
  onRest(isInStep: boolean): void;
}

/** Keeps an instance in step with Redis in the background, with one command in flight at most. */
export class Link {
  readonly outbox = new Outbox();
  readonly outage = new Outage();
  readonly instance: string;
  readonly #driver: Driver;
  readonly #exchange: Exchange;
  readonly #subscriber: Subscriber;
  readonly #listener: LinkListener;
  readonly #unlisten: () => void;
  #position = START;
  #isNewcomer = true;
  #isClosed = false;
  #hasNews = false;
  #flight: object | undefined;
  #sentAt = -Infinity;
  #timer: NodeJS.Timeout | undefined;

  constructor(client: RedisClient, prefix: string, listener: LinkListener) {
    this.#driver = driverOf(client);
    this.#exchange = new Exchange(this.#driver, prefix);
    this.instance = this.#exchange.instance;
    this.#listener = listener;
    this.#subscriber = new Subscriber(this.#driver, (message) => this.#fetchSoon(message));
    this.#unlisten = listenTo(client, this.#driver, {
      // node-redis ends the process on an `error` that nobody listens to. While the client stays ready, the
      // error may be about a node or sentinel that the store does not use, and a read will tell.
      error: (error) => (this.#driver.state() === 'ready' ? this.#fetchSoon() : this.#fail(reasonOf(error))),
      reconnecting: () => {
        // A queued command may be answered before the client is ready again, which is no end of the outage.
        this.#flight = undefined;
        this.#fail('connection lost');
      },
      ready: () => this.#restart(),
      end: () => this.#halt(),
    });
    // A command would open a lazy client, and its owner's own `connect()` would then throw.
    if (this.#driver.state() !== 'idle') void this.#sync();
  }

  /** The fleet's health is wanted now, so a lazy client has to connect. */
  wake(): void {
    if (this.#driver.state() === 'idle') void this.#sync();
  }

  get isUp(): boolean {
    return !this.#isClosed && !this.outage.isOn && this.#driver.state() !== 'down';
  }

  send(field: string, change: Change): void {
    if (this.#isClosed) return;
    const wasEmpty = this.outbox.isEmpty;
    this.outbox.add(field, change);
    if (wasEmpty && !this.outage.isOn) queueMicrotask(() => void this.#sync());
  }

  close(): void {
    this.#isClosed = true;
    this.#unlisten();
    this.#halt();
  }

  async #sync(): Promise<void> {
    if (this.#flight || this.#isClosed) return;
    const state = this.#driver.state();
    if (state === 'down' && !this.outbox.isEmpty) this.#fail('the client is not connected');
    // Some clusters and sentinels have no event for becoming ready.
    if (state === 'down' || state === 'connecting') return this.#syncIn(POLL_MS);
    const flight = {};
    const sent = this.outbox.page();
    this.#flight = flight;
    this.#hasNews = false;
    this.#sentAt = performance.now();
    this.#after(SLOW_MS, () => this.#fail(`no reply in ${SLOW_MS} ms`));
    const news = await this.#exchange.send(sent, this.#position, this.#isNewcomer).catch(reasonOf);
    if (this.#flight !== flight) return;
    this.#flight = undefined;
    if (typeof news === 'string') this.#fail(news);
    else if (performance.now() - this.#sentAt > SLOW_MS) this.#syncIn(0);
    else this.#accept(news, sent);
  }

  #accept(news: News, sent: readonly [string, Change][]): void {
    this.#position = news.position;
    this.#isNewcomer = false;
    this.outage.end();
    this.outbox.settle(sent);
    this.#listener.onNews(news);
    callHook(() => this.#subscriber.open(news.channel));
    if (news.hasMore || !this.outbox.isEmpty) return void this.#sync();
    this.#listener.onRest(true);
    if (this.#hasNews) this.#fetchSoon();
    else this.#syncIn(this.#subscriber.isListening ? HEARTBEAT_MS : POLL_MS);
  }

  #fetchSoon(message?: string): void {
    if (message === `${this.#position.epoch}:${this.#position.revision}`) return;
    this.#hasNews = true;
    if (!this.#flight && !this.outage.isOn) this.#syncIn(this.#sentAt + NEWS_GAP_MS - performance.now());
  }

  #fail(reason: string): void {
    // A replica may take over with less in it, and a cluster does not say so.
    this.#position = START;
    this.outage.begin(reason);
    this.#listener.onRest(false);
    if (!this.#flight) this.#syncIn(POLL_MS);
  }

  /** The server may be another one now, or the same one with less in it. */
  #restart(): void {
    this.#flight = undefined;
    this.#position = START;
    this.#subscriber.close();
    void this.#sync();
  }

  #halt(): void {
    this.#flight = undefined;
    clearTimeout(this.#timer);
    this.#subscriber.close();
    this.#listener.onRest(false);
  }

  #syncIn(ms: number): void {
    this.#after(ms, () => void this.#sync());
  }

  #after(ms: number, step: () => void): void {
    clearTimeout(this.#timer);
    // A process that was busy or frozen reads its sockets first, so that Redis is not blamed for the delay.
    const timer = setTimeout(() => setImmediate(() => timer === this.#timer && step()), Math.max(ms, 0));
    this.#timer = timer.unref();
  }
}
