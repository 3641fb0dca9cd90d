// The globals of Node that the client and lessons count on. The client reads them as it loads, so this comes first.
import { Buffer } from "buffer";
import { format, inspect } from "node-inspect-extracted";
import { Allowance, limits } from "../protocol";
import { post } from "./page";
import { timers } from "./timers";

const output = new Allowance();

function print(text: string, problem = false): void {
  // The page stops the run at the limit. A loop must not bury it in messages meanwhile.
  if (output.exceeded) return;
  output.spend(text);
  post({ kind: "print", text: text.slice(0, limits.characters + 1), problem });
}

const log = (...args: unknown[]): void => print(format(...args));
const error = (...args: unknown[]): void => print(format(...args), true);
const stopwatches = new Map<string, number>();

Object.assign(console, {
  log, info: log, debug: log, table: log, error, warn: error,
  dir: (value: unknown, options: unknown) => print(inspect(value, options)),
  assert: (holds: unknown, ...args: unknown[]) => holds || error(args.length > 0 ? `Assertion failed: ${format(...args)}` : "Assertion failed"),
  time: (label = "default") => void stopwatches.set(label, performance.now()),
  timeEnd: (label = "default") => print(`${label}: ${(performance.now() - (stopwatches.get(label) ?? NaN)).toFixed(1)}ms`),
});

Object.assign(globalThis, timers, { Buffer, process: { env: {} } });

// The learner's own line must be among the frames, under all of the client's.
Object.assign(Error, { stackTraceLimit: 50 });
