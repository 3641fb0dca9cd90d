// One sandbox's line to the worker. It keeps the journal, and every request until
// that is done, so a new worker can take over at the very step where the last left off.
import { type Guest, host } from "./host";
import { Journal, type Piece, type Pieces } from "./journal";
import { defaultLimit } from "./limit";
import { type Input, type Line, type Loan, type Opened, type Progress, requests, type Requests, type Update } from "./messages";
import { type Bytes, encode, readStatus } from "./protocol";
import type { Discard, Lender, Result, Terms } from "./types";
import { decode, untag, type Value } from "./values";

type Op = keyof Requests;
type Fields<Name extends Op> = Requests[Name]["request"];

export interface Settings {
  readonly seed?: number | undefined;
  /** Unix milliseconds; the present if left out. */
  readonly now?: number | undefined;
  readonly memoryLimit?: number | undefined;
  readonly paused?: boolean | undefined;
  /** Keep the transcript and the timeline. */
  readonly record?: boolean;
  /** Keep the journal fit to outlive this release of the engine. */
  readonly durable?: boolean;
  readonly terms?: Terms;
}

/** What a sandbox opens from: a journal, which may be empty, or a saved session. */
export type Source = Journal | Piece;

export interface Owner {
  /** The journal has it already. It is `edited` if it is what a person did, and not just time passing. */
  updated(update: Update, parts: Bytes[], edited: boolean): void;
  /** The next update cuts the journal short. */
  discarding?(discard: Discard): void;
  /** Requests have come or gone, or the download has moved on. */
  changed(): void;
  /** How many entries it has, and need not be sent again. */
  known(): number;
}

export interface Outcome<Reply = unknown> {
  /** Of a request that is no job, unless it has failed. */
  reply?: Reply;
  values: Value[];
  /** Whether any of the values might be an error. */
  tagged: boolean;
  lines: Line[];
  /** The parts of the response that finished it. */
  parts: Bytes[];
  /** What "lend" gives, if the cell has the turn. */
  loan?: Piece | undefined;
  /** Of a text, the first line that has not begun to run, from 1; 0 if there is none. */
  nextLine: number;
  error?: Error;
}

interface Request extends Outcome {
  readonly op: Op;
  readonly fields: Fields<Op>;
  readonly batch: Bytes | undefined;
  position: number;
  /** Whether the present worker has answered since it was sent. */
  seen: boolean;
  /** Whether it has gone to any worker. */
  sent?: boolean;
  resolve(outcome: Outcome): void;
}

/** A request was dropped by Stop or a crash, or its sandbox has closed. */
export class StoppedError extends Error {
  override name = "StoppedError";
}

/** A session that is not damaged has not opened. If it is too large, `sizes` are its data's and the limit, in MB. */
export class RefusedError extends Error {
  override name = "RefusedError";

  constructor(message: string, readonly why: "newer" | "tooLarge", readonly sizes: string[]) {
    super(message);
  }
}

function openingError({ failure, reply }: Progress): Error | undefined {
  if (failure === "") return undefined;
  const { refusal, dataMB, limitMB } = reply as Opened;
  return refusal ? new RefusedError(failure, refusal, [String(dataMB), String(limitMB)]) : new Error(failure);
}

function header<Name extends Op>(op: Name, fields: Fields<Name>, id = 0, position = 0): Bytes {
  return encode([[op, id, position, ...requests[op](fields)]]);
}

const EDITS: Op[] = ["attach", "connect", "disconnect", "interrupt", "pause", "branch", "undo", "repeat"];

/** These wait while a cell has the turn. */
const IN_TURN: Op[] = ["text", "batch", "connect", "disconnect", "interrupt", "pause", "branch", "undo", "lend"];

/** Stop and a crash leave these alone: they take no time, and nobody would ask again. */
const QUICK: Op[] = ["attach", "connect", "disconnect", "pause"];

export class Channel implements Guest, Lender {
  journal = new Journal();
  isStalled = false;
  cuts = 0;
  /** From when a cell's request for the turn is sent, until the engine says that the cell does not have it. */
  #isLent = false;
  readonly #requests = new Map<number, Request>();
  #id = host.join(this);
  #lastRequest = 0;
  #source: Source | undefined;
  #reason: "" | "reopened" | "stopped" | "crashed" = "";
  #opening: { resolve(title: string): void; reject(error: Error): void }[] = [];
  #isOpen = false;
  #ready = false;
  #resumeAt = 0;
  #viewing: number | null = null;
  #closed: Error | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly owner: Owner,
  ) {
    host.start();
  }

  /** Whether it may be keeping the worker busy, or is waiting for the engine. */
  get running(): boolean {
    if (this.#ready) return true;
    for (const { op, seen } of this.#requests.values()) if (!seen && op !== "look") return true;
    return false;
  }

  get isWanted(): boolean {
    return this.#ready || Array.from(this.#requests.values()).some(({ sent }) => !sent);
  }

  /** The texts that have not begun. */
  get queued(): Input[] {
    return Array.from(this.#requests.values()).flatMap(({ op, position, fields }) => (op === "text" && position === 0 ? [fields as Input] : []));
  }

  get hasSource(): boolean {
    return this.#source !== undefined;
  }

  /**
   * Starts from a source, and gives its title. A journal's clock goes on from `resumeAt`, if that is later.
   * Requests for an earlier source are dropped; those made before the first are kept.
   */
  open(source: Source, resumeAt = 0): Promise<string> {
    if (this.#source) this.#abandon(new StoppedError("kvplay: the sandbox was replaced"));
    this.#source = source;
    this.journal = source instanceof Journal ? source : new Journal();
    this.#reason = "reopened";
    this.#resumeAt = resumeAt;
    return this.#opened(() => (host.running ? this.reopen() : host.start()));
  }

  /** Resolves once the request is done or dropped, and never rejects. */
  request<Name extends Op>(op: Name, fields: Fields<Name>, batch?: Bytes): Promise<Outcome<Requests[Name]["reply"]>> {
    return new Promise((resolve) => {
      const request: Request = { op, fields, batch, position: 0, seen: false, values: [], tagged: false, lines: [], parts: [], nextLine: 1, resolve };
      if (this.#closed) return request.resolve({ ...request, error: this.#closed });
      this.#requests.set(++this.#lastRequest, request);
      if (this.#source) this.#send(this.#lastRequest, request);
      if (op === "look") return;
      if (!host.running) host.start();
      this.owner.changed();
    });
  }

  /** Is `request`, but rejects if that fails. */
  async call<Name extends Op>(op: Name, fields: Fields<Name>, batch?: Bytes): Promise<Result<Name>> {
    const { reply, parts, loan, error } = await this.request(op, fields, batch);
    if (error) throw error;
    return { reply, parts, loan };
  }

  async stop(error: Error = new StoppedError("kvplay: stopped")): Promise<void> {
    const restart = host.running && this.#source && (this.running || this.queued.length > 0);
    if (!restart && host.running && this.#source) return;
    this.#drop(error, (op) => op !== "look" && !QUICK.includes(op));
    this.#cut();
    if (!restart) return;
    if (this.#reason !== "reopened") this.#reason = "stopped";
    await this.#opened(() => host.restart());
  }

  close(error: Error = new StoppedError("kvplay: the sandbox is closed")): void {
    if (this.#closed) return;
    this.#closed = error;
    this.#source = undefined;
    this.#abandon(error);
    this.#drop(error);
  }

  reopen(): void {
    const source = this.#source;
    if (!source) return;
    const { seed = Math.random() * 2 ** 53, now = Date.now(), memoryLimit, paused = false, record = false, durable = false } = this.settings;
    const { log, state } = this.journal;
    const resumes = state.length > 0;
    const opening = header("open", {
      seed: Math.floor(seed), now: resumes ? this.#resumeAt : now, memoryLimit: memoryLimit || defaultLimit(), paused, record, durable, lent: this.#isLent,
      source: resumes ? "journal" : source instanceof Journal ? "new" : "session",
      logFiles: log.length, stateFiles: state.length,
      reason: this.#reason, known: this.#reason === "reopened" ? 0 : this.owner.known(),
    });
    this.#isOpen = false;
    host.post(this.#id, [opening], resumes ? [...log, ...state] : source instanceof Journal ? [] : [source]);
    if (this.#reason === "" && this.#viewing !== null) host.post(this.#id, [header("seek", { index: this.#viewing }, -1)]);
    for (const [id, request] of this.#requests) this.#send(id, request);
  }

  receive(parts: Bytes[], pieces: Pieces): void {
    const status = readStatus(parts);
    const { update } = status;
    if (update) {
      const edited = this.#isEdited(status.progress);
      for (const { id } of update.from < this.owner.known() ? status.progress : []) {
        const op = this.#requests.get(id)?.op;
        if (op !== "undo" && op !== "branch") continue;
        this.cuts++;
        this.owner.discarding?.(op);
      }
      this.journal.add(pieces, this.settings.record === true);
      for (const line of update.entries) this.#requests.get(line.job)?.lines.push(line);
      this.#ready = update.state.ready;
      this.#viewing = update.state.viewing;
      this.owner.updated(update, parts, edited);
    }
    for (const progress of status.progress) {
      if (progress.id === 0) this.#finishOpening(openingError(progress), (progress.reply as Opened).title);
      else this.#advance(progress, parts, pieces);
    }
    this.isStalled = status.needs.length > 0;
    if (this.isStalled) host.upgrade(status.needs);
    this.owner.changed();
  }

  crashed(reason: string, certain: boolean): void {
    if (certain && !this.#isOpen) return this.#finishOpening(new Error(`the engine crashed on it (${reason})`));
    const error = new StoppedError(`kvplay: the engine crashed and was started again (${reason})`);
    if (this.#isOpen) this.#reason = "crashed";
    this.#cut();
    if (certain || this.running) this.#drop(error, (op) => !QUICK.includes(op));
  }

  loadingChanged(): void {
    this.owner.changed();
  }

  /** A job that only ends, as a blocked command does at its timeout, has done no new work. */
  #isEdited(progress: Progress[]): boolean {
    if (this.#reason === "stopped" || this.#reason === "crashed") return true;
    return this.#ready || progress.some(({ id, position }) => {
      const request = this.#requests.get(id);
      return request !== undefined && (EDITS.includes(request.op) || position > request.position);
    });
  }

  #send(id: number, request: Request): void {
    const { op, fields, batch, position } = request;
    if (this.#isLent && !request.sent && IN_TURN.includes(op)) return;
    const head = header(op, fields, id, position);
    this.#isLent ||= op === "lend";
    [request.seen, request.sent] = [false, true];
    host.post(this.#id, batch ? [head, batch] : [head]);
  }

  #advance(progress: Progress, parts: Bytes[], [, , , [loan]]: Pieces): void {
    const request = this.#requests.get(progress.id);
    if (!request) return;
    const values = decode(progress.values);
    request.values = request.values.length > 0 ? request.values.concat(values) : values;
    request.tagged ||= progress.values.tagged;
    request.position = progress.position;
    request.nextLine = progress.nextLine;
    request.seen = true;
    if (!progress.done) return;
    const reply = untag(progress.reply);
    if (progress.failure !== "") request.error = new Error(progress.failure);
    else if (reply instanceof Error) request.error = reply; // it was too large
    else request.reply = reply;
    [request.parts, request.loan] = [parts, loan];
    this.#requests.delete(progress.id);
    request.resolve(request);
    if ((request.op !== "lend" && request.op !== "repeat") || (request.reply as Loan | undefined)?.out) return;
    this.#isLent = false;
    for (const [id, waiting] of this.#requests) if (!waiting.sent) this.#send(id, waiting);
  }

  /** The engine is about to start again, and not from just where it was. */
  #cut(): void {
    this.cuts++;
    this.#isLent = false;
  }

  #opened(begin: () => void): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#opening.push({ resolve, reject });
      begin();
    });
  }

  /** After a failure, requests wait for the next `open`. With nobody to make one, the sandbox is lost. */
  #finishOpening(error: Error | undefined, title = ""): void {
    const waiting = this.#opening.splice(0);
    this.#isOpen = !error;
    this.#reason = "";
    if (error) this.#source = undefined;
    if (error && waiting.length === 0) this.close(error);
    for (const { resolve, reject } of waiting) {
      if (error) reject(error);
      else resolve(title);
    }
  }

  /** Leaves the present console behind under its number, so that its late answers go nowhere. */
  #abandon(error: Error): void {
    const hogging = this.running;
    const old = this.#id;
    this.#cut();
    this.#source = undefined;
    this.#drop(error, (op) => op !== "look");
    for (const { reject } of this.#opening.splice(0)) reject(error);
    host.post(old, [header("close", {})]);
    if (!this.#closed) this.#id = host.join(this);
    host.leave(old);
    if (hogging && host.running) host.restart();
  }

  #drop(error: Error, which: (op: Op) => boolean = () => true): void {
    for (const [id, request] of this.#requests) {
      if (!which(request.op)) continue;
      this.#requests.delete(id);
      request.resolve({ ...request, error });
    }
    this.#ready = false;
    this.owner.changed();
  }
}
