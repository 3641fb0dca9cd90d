// The worker's line to the page, and the count of what could still make it act:
// like Node, a run ends when nothing is left to wait for.
import type { FromCell, ToCell } from "../protocol";

/** Time for work that is not counted, such as crypto.subtle's, to show itself. */
const grace = 25;
const { setTimeout, clearTimeout } = globalThis;

let port: MessagePort;
let heard = 0;
let holds = 0;
let idleTimer = 0;

export function post(message: FromCell): void {
  port.postMessage(message);
}

/** Hands each message of the page to `receive`. */
export function listen(receive: (message: ToCell) => void): void {
  const connect = ({ ports }: MessageEvent): void => {
    port = ports[0]!;
    port.addEventListener("message", ({ data }: MessageEvent<ToCell>) => {
      heard++;
      watchForIdle();
      receive(data);
    });
    port.start();
    post({ kind: "started" });
  };
  addEventListener("message", connect, { once: true });
}

/** Keeps the run going until the function that it returns is called, once. */
export function hold(): () => void {
  holds++;
  return () => {
    holds--;
    watchForIdle();
  };
}

function watchForIdle(): void {
  clearTimeout(idleTimer);
  if (holds === 0) idleTimer = setTimeout(() => holds === 0 && post({ kind: "idle", heard }), grace);
}
