// What a page programs against. sandbox.ts has the one kind of Sandbox. Every
// method may be called before the engine has arrived, and takes effect in order.
import type { Piece } from "./journal";
import type { Borrower, ConnectionState, Line, Looks, Requests } from "./messages";
import type { Bytes } from "./protocol";

export type { ConnectionState, Hint } from "./messages";
export type { Argument, Value } from "./values";

/** One item of the transcript. Its index is its place in `Sandbox.entries`. */
export type Entry = Omit<Line, "job">;

/** The engine's download. `loading` comes again when a command first needs a larger engine. */
export type Loading =
  | { readonly phase: "loading"; readonly loaded: number; readonly total: number }
  | { readonly phase: "ready" }
  | { readonly phase: "failed"; readonly reason: string };

/** A change that takes commands out of a session. */
export type Discard = "reset" | "undo" | "branch";

export interface State {
  readonly loading: Loading;
  /** Texts given to `submit` that have not begun to run. */
  readonly queued: readonly { readonly text: string; readonly connection: string }[];
  /** Whether there is something for `stop` to end. A blocked connection does not count. */
  readonly running: boolean;
  readonly connections: readonly ConnectionState[];
  /** Those of cells, which are not among `connections`. */
  readonly sockets: readonly ConnectionState[];
  readonly paused: boolean;
  /** How many keys the default server has. */
  readonly keys: number;
  /** The next expiry or timeout on the sandbox's clock, in Unix milliseconds. */
  readonly deadline: number | null;
  /** Changes whenever `look` might answer differently. */
  readonly revision: number;
  /** While the past is on view, the index of the command it follows (-1 for the start). */
  readonly viewing: number | null;
  /** How far a `:load` has come, in hundredths, while one is under way. */
  readonly imported: number | null;
  /** Indexes of the replies that came out differently when the timeline replayed them. */
  readonly differing: readonly number[];
  /** The texts that panels keep with the session, by name. */
  readonly attachments: ReadonlyMap<string, string>;
  /** What `revert` would take back, if anything. */
  readonly revertible: Discard | null;
}

/** Entries from index `from` on are new: drop any shown from there, then add `entries.slice(from)`. */
export type Listener = (from: number) => void;

/** Takes what a cell's socket receives, in the bytes of the protocol, and whether the server then hung up. */
export type Receiver = (connection: string, bytes: Bytes | undefined, closed: boolean) => void;

/** Where the runs of a sandbox's cells differ from others. engine/console/loan.go says what each means. */
export type Terms = Partial<Pick<Borrower, "listed" | "commands" | "rival" | "gap">>;

export type Result<Name extends keyof Requests> = { reply: Requests[Name]["reply"]; parts: Bytes[]; loan: Piece | undefined };

/** What a cell borrows the turn from. */
export interface Lender {
  /** Changes when Stop, a crash, a reset, an undo or another session takes away what has run. */
  readonly cuts: number;
  /** Whether anything is waiting for the turn. */
  readonly isWanted: boolean;
  call<Name extends keyof Requests>(op: Name, fields: Requests[Name]["request"], batch?: Bytes): Promise<Result<Name>>;
}

export interface Sandbox {
  readonly state: State;
  /** Where the sandbox is being saved, these are the entries that have been. */
  readonly entries: readonly Entry[];
  /** Calls back after every change of `state` or `entries`. Returns the way to unsubscribe. */
  subscribe(listener: Listener): () => void;

  /** Resolves, in turn, once all that has run so far is saved and among `entries`. */
  saved(): Promise<void>;

  /**
   * Runs a paste, or a typed line, which is sent as it stands; a connection is opened when first named.
   * Resolves with the entries it made once the last is answered, or is stopped. It never rejects.
   */
  submit(text: string, connection?: string, typed?: boolean): Promise<readonly Entry[]>;
  /** The whole text of a long reply, or undefined once only its start is kept. */
  whole(index: number, escaped?: boolean): Promise<string | undefined>;
  /** Asks about the data on view and changes nothing. */
  look<Topic extends keyof Looks>(topic: Topic, query: Looks[Topic]["request"], connection?: string): Promise<Looks[Topic]["reply"]>;

  /** Keeps a text with the session, in autosaves, files and links. Rejects past 256 KB. */
  attach(name: string, text: string): Promise<void>;

  /** Ends the running command or script, drops what is queued, and keeps everything before. */
  stop(): Promise<void>;
  /** Ctrl-C: drops a connection's queued lines, and frees it if it is blocked or listening. */
  interrupt(connection?: string): Promise<void>;
  connect(name: string): Promise<void>;
  disconnect(name: string): Promise<void>;

  /** These are for cells: see code/loan.ts. */
  readonly channel: Lender;
  readonly terms: Terms | undefined;
  readonly sockets: Map<string, Receiver>;
  /** Says whether many more entries are on their way, so that saving and drawing should wait a moment. */
  gather(more: boolean): void;

  /** The sandbox's clock at this instant, or at the moment on view, in Unix milliseconds. */
  now(): number;
  pause(paused: boolean): Promise<void>;
  /** Jumps ahead, and writes the `:wait` line that does the same into the transcript. */
  advance(milliseconds: number): Promise<void>;

  /** Points `look` at the data as the command at `index` left it; null returns to the present. */
  seek(index: number | null): Promise<void>;
  /** Drops all that came after the command at `index`, and goes on from there. */
  branch(index: number): Promise<void>;
  /** Drops the last command. */
  undo(): Promise<void>;
  /** Starts afresh. */
  reset(): Promise<void>;
  /** Takes back the latest reset, undo or branch since the last command. */
  revert(): Promise<void>;

  /** Tries again after `state.loading` has failed. */
  retry(): void;
  close(): void;
}
