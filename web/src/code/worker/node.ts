// The one name that the client takes from each of node:url, perf_hooks, async_hooks and assert.

export const { URL, performance } = globalThis;

export const AsyncResource = { bind: <T>(callback: T): T => callback };

export default function assert(condition: unknown): void {
  if (!condition) throw new Error("assertion failed");
}
