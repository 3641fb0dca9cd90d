// Node's timers. A pending one keeps the run going, unless it is unref'd.
import { hold } from "./page";

type Callback = (...args: unknown[]) => void;

const { setTimeout: startTimeout, setInterval: startInterval, clearTimeout: cancel } = globalThis;

class Timeout {
  #id: number | undefined;
  #release: (() => void) | undefined;

  constructor(callback: () => void, delay: number | undefined, repeats: boolean) {
    const last = (): void => {
      this.close();
      callback();
    };
    this.#id = repeats ? startInterval(callback, delay) : startTimeout(last, delay);
    this.ref();
  }

  ref(): this {
    if (this.#id !== undefined) this.#release ??= hold();
    return this;
  }

  unref(): this {
    this.#release?.();
    this.#release = undefined;
    return this;
  }

  close(): this {
    cancel(this.#id);
    this.#id = undefined;
    return this.unref();
  }
}

/** The client writes in an immediate, and a browser would slow nested timeouts to one in 4 ms. */
class Immediate {
  static readonly #queue: Immediate[] = [];
  static readonly #turns = new MessageChannel();
  static {
    this.#turns.port1.addEventListener("message", () => this.#queue.shift()!.#fire());
    this.#turns.port1.start();
  }

  readonly #release = hold();
  #callback: (() => void) | undefined;

  constructor(callback: () => void) {
    this.#callback = callback;
    Immediate.#queue.push(this);
    Immediate.#turns.port2.postMessage(undefined);
  }

  close(): void {
    this.#callback = undefined;
  }

  #fire(): void {
    this.#release();
    this.#callback?.();
  }
}

const clear = (timer: Timeout | Immediate | undefined): void => void timer?.close?.();

export const timers = {
  setTimeout: (callback: Callback, delay?: number, ...args: unknown[]) => new Timeout(() => callback(...args), delay, false),
  setInterval: (callback: Callback, delay?: number, ...args: unknown[]) => new Timeout(() => callback(...args), delay, true),
  setImmediate: (callback: Callback, ...args: unknown[]) => new Immediate(() => callback(...args)),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};
