// The worker: it runs the WASM, and gives each sandbox its next step when that is due.
// Only short steps share a task, so requests get in between the slices of a script.
import { Files } from "./files";
import { type Instance, instantiate, view } from "./instance";
import { isBytes, type Piece, type Pieces, sizeOf } from "./journal";
import type { Bytes, FromWorker, ToWorker } from "./protocol";

interface Engine extends Instance {
  handle(sandbox: number): number;
}

/** Many keys expiring one after another wake a sandbox no more often than this. */
const SHORTEST_SLEEP = 15;
const LONGEST_SLEEP = 3_600_000;
/** In milliseconds. Even asking whether a collection is due has its cost. */
const WORK_BETWEEN_COLLECTIONS = 2;
/** In milliseconds. A new task costs more than a short step does. */
const SHORT_TASK = 2;
/** Fewer bytes are copied sooner than they are handed over. */
const WORTH_TRANSFER = 1 << 14;

let engine: Engine | undefined;
let early: ToWorker[] = [];
let work = 0;
/** The request that is being handled, and its response so far. */
let current: { sandbox: number; inputs: Piece[]; parts: Bytes[]; pieces: Pieces } | undefined;
const files = new Files();
const timers = new Map<number, number>();
const due = new Set<number>();
const turns = new MessageChannel();

function post(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function memory(start: number, length: number): Bytes {
  return view(engine!, start, length);
}

/** What wasm/engine imports. */
const kvplay = {
  now: () => performance.now(),
  emit: (from: number, length: number) => current!.parts.push(memory(from, length).slice()),
  piece: (kind: 0 | 1 | 2 | 3, file: number, from: number, length: number) => current!.pieces[kind].push(file ? files.get(file) : memory(from, length).slice()),
  create: () => files.add([]),
  input: (index: number) => files.add(current!.inputs[index]!),
  size: (file: number) => sizeOf(files.get(file)),
  read: (file: number, at: number, from: number, length: number) => files.read(file, at, memory(from, length)),
  write: (file: number, at: number, from: number, length: number) => files.write(file, at, memory(from, length)),
  keep: (file: number) => files.keep(file, current!.sandbox),
};

async function start(module: WebAssembly.Module): Promise<void> {
  engine = await instantiate<Engine>(module, kvplay);
  for (const message of early) receive(message);
  early = [];
}

function handle(sandbox: number, request: Bytes[], inputs: Piece[] = []): void {
  const until = performance.now() + SHORT_TASK;
  let idle = step(sandbox, request, inputs);
  while (idle === 0 && performance.now() < until) idle = step(sandbox, [], []);
  schedule(sandbox, idle);
}

/** Returns the milliseconds until the sandbox wants its next step, or -1 for never. */
function step(sandbox: number, request: Bytes[], inputs: Piece[]): number {
  if (!engine) return -1;
  const started = performance.now();
  const { parts, pieces } = (current = { sandbox, inputs, parts: [] as Bytes[], pieces: [[], [], [], []] as Pieces });
  try {
    let at = engine.reserve(request.reduce((sum, piece) => sum + piece.length, 0));
    for (const piece of request) {
      memory(at, piece.length).set(piece);
      at += piece.length;
    }
    const idle = engine.handle(sandbox);
    current = undefined;
    files.endRequest();
    // Only a sandbox that is gone gives no response.
    if (parts.length === 0) files.forget(sandbox);
    else post({ sandbox, parts, pieces }, [...parts, ...pieces.flat()].filter(isBytes).filter(({ length }) => length >= WORTH_TRANSFER).map((part) => part.buffer));
    // The page is busy with the response now, so a collection keeps nobody waiting.
    if ((work += performance.now() - started) >= WORK_BETWEEN_COLLECTIONS) {
      work = 0;
      engine.collect();
    }
    return idle;
  } catch (error) {
    engine = undefined;
    post({ sandbox, crash: String(error) });
    return -1;
  }
}

function schedule(sandbox: number, idle: number): void {
  clearTimeout(timers.get(sandbox));
  timers.delete(sandbox);
  if (idle > 0) {
    timers.set(sandbox, setTimeout(handle, Math.min(Math.max(idle, SHORTEST_SLEEP), LONGEST_SLEEP), sandbox, []));
  } else if (idle === 0 && !due.has(sandbox)) {
    due.add(sandbox);
    turns.port2.postMessage(sandbox);
  }
}

function receive(message: ToWorker): void {
  if ("module" in message) start(message.module).catch((error: unknown) => post({ refused: String(error) }));
  else if (engine) handle(message.sandbox, message.request, message.inputs);
  else early.push(message);
}

turns.port1.addEventListener("message", ({ data: sandbox }: MessageEvent<number>) => {
  due.delete(sandbox);
  handle(sandbox, []);
});
turns.port1.start();
addEventListener("message", ({ data }: MessageEvent<ToWorker>) => receive(data));
