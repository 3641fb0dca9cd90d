// Writes what a journal has gained to the store.
//
// A write must be under way before its reply is painted, so there is no time to
// read first and see whether another tab has the session too. Instead each write
// adds a record for the next turn, which fails, and takes the write with it, if
// another tab has had that turn. The tab then goes on under a new ID. A tab's first
// write takes MAX_WRITES turns, to fail all that the last writer may have under way.
import type { Journal } from "../runtime/journal";
import type { Bytes } from "../runtime/protocol";
import type { RecordedSandbox } from "../runtime/sandbox";
import { EarlierVersions, type Version } from "./earlier";
import { keysUnder, LOG, MAX_WRITES, randomId, STATE, type Store, type Stores } from "./store";

/** This many pieces of log become one record, as reading many is slow. */
const BLOCK = 128;

/** How much of a journal is in the store. */
interface Mark {
  readonly journal: Journal;
  readonly log: number;
  readonly snapshot: Bytes | undefined;
  readonly state: number;
  /** The piece at this index of the log starts the first block, and has the number `firstKey`. */
  readonly first: number;
  readonly firstKey: number;
}

export interface Stored {
  readonly id: string;
  readonly journal: Journal;
  readonly turn: number;
  readonly nextPiece: number;
}

function markOf(journal: Journal, first: number, firstKey: number): Mark {
  return { journal, log: journal.log.length, snapshot: journal.state[0], state: journal.state.length, first, firstKey };
}

function joined(pieces: Bytes[]): Bytes {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

export class Autosave {
  id: string;
  title: string;
  /** Whether the session has been changed here. Until then it is not written, so looking at one makes no copy. */
  #edited = false;
  #turn: number;
  #confirmed: Mark | undefined;
  #sent: Mark | undefined;
  #owned: boolean;
  #writes = 0;
  #connections: number;
  #journal: Journal | undefined;
  #firstCommand = "";
  readonly #earlier: EarlierVersions;

  /** `report` hears how each write has ended. */
  constructor(
    private readonly store: Store,
    private readonly report: (error?: unknown) => void,
    title: string,
    stored?: Stored,
  ) {
    this.id = stored?.id ?? randomId();
    this.title = title;
    this.#earlier = new EarlierVersions(store);
    this.#turn = stored?.turn ?? 0;
    this.#owned = !stored;
    this.#connections = store.connections;
    this.#sent = this.#confirmed = stored && markOf(stored.journal, stored.journal.log.length, stored.nextPiece);
  }

  /** With `more` to come at once, it waits for any write that is under way. */
  follow(sandbox: RecordedSandbox, edited: boolean, more: boolean): void {
    this.#edited ||= edited;
    this.#journal = sandbox.channel.journal;
    this.#firstCommand = sandbox.entries.find(({ kind }) => kind === "command")?.text.slice(0, 80) ?? "";
    if (!more || this.#writes === 0) this.flush();
  }

  /** Keeps a journal that the session is about to lose, as an earlier version. */
  setAside(journal: Journal): void {
    this.#earlier.add(journal, this.#firstCommand);
  }

  flush(): void {
    if (this.#connections !== this.store.connections) this.#sent = this.#confirmed = undefined;
    this.#connections = this.store.connections;
    const [journal, sent] = [this.#journal, this.#sent];
    if (!journal || !this.#edited || this.#writes >= (this.#owned ? MAX_WRITES : 1)) return;
    const current = sent?.journal === journal && sent.log === journal.log.length;
    if (!current || sent.snapshot !== journal.state[0] || sent.state !== journal.state.length) void this.#write(journal);
  }

  /** A write holds all that is not yet confirmed, so that one which fails leaves no gap. */
  async #write(journal: Journal): Promise<void> {
    const { id, title } = this;
    const from = this.#confirmed?.journal === journal && this.#sent?.journal === journal ? this.#confirmed : undefined;
    const mark = (this.#sent = markOf(journal, from?.first ?? 0, from?.firstKey ?? 0));
    const firstTurn = this.#turn + ++this.#writes;
    const turn = this.#owned ? firstTurn : this.#turn + MAX_WRITES;
    const versions = this.#earlier.unsaved;
    try {
      await this.store.write((stores) => {
        const { summaries, labels, pieces, turns } = stores;
        for (const version of versions) putVersion(stores, version, title);
        for (let i = firstTurn; i <= turn; i++) turns.add(0, [id, i]);
        summaries.put({ id, turn, ...this.store.stamp(), firstCommand: this.#firstCommand });
        if (turn === 1 && title !== "") labels.put({ id, title });
        if (!from) pieces.delete(keysUnder(id));
        putLog(pieces, id, mark, from?.log ?? 0);
        const kept = from?.snapshot === mark.snapshot ? (from?.state ?? 0) : 0;
        if (kept === 0) pieces.delete(keysUnder(id, STATE));
        for (let i = kept; i < mark.state; i++) pieces.put(journal.state[i], [id, STATE, i]);
      });
      if (id !== this.id) return;
      [this.#turn, this.#confirmed, this.#owned] = [turn, mark, true];
      this.#earlier.confirm(versions, journal);
      this.#writes--;
      this.report();
      this.flush();
    } catch (error) {
      if (id !== this.id) return;
      this.#writes--;
      this.#sent = this.#confirmed;
      if (error instanceof DOMException && error.name === "ConstraintError") this.#fork();
      else this.report(error ?? new Error("the browser gave up the write"));
    }
  }

  #fork(): void {
    this.id = randomId();
    this.#sent = this.#confirmed = undefined;
    [this.#turn, this.#writes, this.#owned] = [0, 0, true];
    this.flush();
  }
}

function putVersion({ summaries, labels, pieces }: Stores, { journal, summary }: Version, title: string): void {
  const { id } = summary;
  summaries.put(summary);
  labels.put({ id, title });
  putLog(pieces, id, markOf(journal, 0, 0), 0);
  journal.state.forEach((piece, i) => pieces.put(piece, [id, STATE, i]));
}

function putLog(pieces: IDBObjectStore, id: string, { journal, log, first, firstKey }: Mark, from: number): void {
  const key = (index: number): IDBValidKey => [id, LOG, firstKey + index - first];
  let block = from - ((from - first) % BLOCK);
  for (; block + BLOCK <= log; block += BLOCK) {
    pieces.delete(IDBKeyRange.bound(key(block), key(block + BLOCK - 1)));
    pieces.put(joined(journal.log.slice(block, block + BLOCK)), key(block));
  }
  for (let i = Math.max(block, from); i < log; i++) pieces.put(journal.log[i], key(i));
}
