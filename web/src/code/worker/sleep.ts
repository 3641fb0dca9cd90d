// node:timers/promises, for the client and for learners.
import { timers } from "./timers";

export function setTimeout<T>(delay?: number, value?: T, options?: { signal?: AbortSignal }): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const signal = options?.signal;
    signal?.throwIfAborted();
    const timer = timers.setTimeout(() => resolve(value), delay);
    signal?.addEventListener("abort", () => {
      timer.close();
      reject(signal.reason);
    });
  });
}
