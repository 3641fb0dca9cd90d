// The browser's own sessions and links, in IndexedDB.
import { Journal } from "../runtime/journal";
import type { Bytes } from "../runtime/protocol";

/** Written with every change of a session. */
export interface Summary {
  readonly id: string;
  /** The last turn that was taken to write it; see autosave.ts. */
  readonly turn: number;
  readonly updated: number;
  /** The latest has the highest, even if the computer's clock has been set back. */
  readonly rank: number;
  readonly firstCommand: string;
  /** It is what a reset, undo or branch took out of another, and has not been changed since. */
  readonly earlier?: boolean;
}

/** Kept apart from the summary, so that a tab which is saving never undoes another's renaming. */
export interface Label {
  readonly id: string;
  readonly title: string;
  /** The engine that could not open it. Any other will try again, as the session may only be too new for that one. */
  readonly refusedBy?: string;
}

export type Listed = Summary & Label;

/** A link that this browser has made, and can delete. */
export interface Link {
  readonly id: string;
  readonly url: string;
  readonly token: string;
  readonly title: string;
  readonly created: number;
}

/** A piece's key is [session, LOG or STATE, number]. */
export const LOG = 0;
export const STATE = 1;
/** The most writes that a tab may have under way at once. */
export const MAX_WRITES = 3;

/** In milliseconds. A browser refuses a connection while it is still clearing its storage. */
const RECONNECT_DELAY = 1000;

export const keysUnder = (...prefix: (string | number)[]): IDBKeyRange => IDBKeyRange.bound(prefix, [...prefix, []]);

export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(16).padStart(8, "0")).join("");
}

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

export type Stores = Record<"summaries" | "labels" | "links" | "pieces" | "turns", IDBObjectStore>;

function ended(transaction: IDBTransaction): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.addEventListener("complete", () => resolve());
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
}

export class Store {
  /** How often it has connected. What was written before the last time may be gone. */
  connections = 0;
  #db!: IDBDatabase;
  #highestRank = 0;

  private constructor() {}

  /** Rejects where storage is forbidden. */
  static async open(): Promise<Store> {
    const store = new Store();
    await store.#connect();
    return store;
  }

  /** The time and rank of a change that is made now. */
  stamp(): Pick<Summary, "updated" | "rank"> {
    const updated = Date.now();
    return { updated, rank: (this.#highestRank = Math.max(this.#highestRank + 1, updated)) };
  }

  /** Makes changes all together or not at all. They are committed at once, so they outlive a page that closes. */
  async write(change: (stores: Stores) => void): Promise<void> {
    const [transaction, stores] = this.#begin("readwrite");
    try {
      change(stores);
    } catch (error) {
      transaction.abort();
      throw error;
    }
    transaction.commit();
    await ended(transaction);
  }

  /** The latest first. */
  async list(): Promise<Listed[]> {
    const [, { summaries, labels }] = this.#begin("readonly");
    const [all, named] = await Promise.all([result<Summary[]>(summaries.getAll()), result<Label[]>(labels.getAll())]);
    const byId = new Map(named.map((label) => [label.id, label]));
    for (const { rank } of all) if (rank > this.#highestRank) this.#highestRank = rank;
    return all.map((summary) => ({ title: "", ...byId.get(summary.id), ...summary })).toSorted((a, b) => b.rank - a.rank);
  }

  async links(): Promise<Link[]> {
    const [, { links }] = this.#begin("readonly");
    return (await result<Link[]>(links.getAll())).toSorted((a, b) => b.created - a.created);
  }

  /** Reads a session as it stands at one moment, with the number after its last piece of log. */
  async read(id: string): Promise<{ journal: Journal; turn: number; nextPiece: number }> {
    const [, { summaries, pieces }] = this.#begin("readonly");
    const [summary, log, state, last] = await Promise.all([
      result<Summary | undefined>(summaries.get(id)),
      result<Bytes[]>(pieces.getAll(keysUnder(id, LOG))),
      result<Bytes[]>(pieces.getAll(keysUnder(id, STATE))),
      result(pieces.openKeyCursor(keysUnder(id, LOG), "prev")),
    ]);
    const [, , lastPiece = -1] = (last?.key ?? []) as number[];
    return { journal: new Journal(log, state), turn: summary?.turn ?? 0, nextPiece: lastPiece + 1 };
  }

  label(label: Label): Promise<void> {
    return this.write(({ labels }) => labels.put(label));
  }

  /**
   * Takes the next turns too, so that a tab which has the session open goes on under a new ID.
   * With `lastTurn`, a session that has been written since that turn stays.
   */
  async delete(id: string, lastTurn = Infinity): Promise<void> {
    const [transaction, { summaries, labels, pieces, turns }] = this.#begin("readwrite");
    const found = summaries.get(id);
    found.addEventListener("success", () => {
      const turn = (found.result as Summary | undefined)?.turn ?? 0;
      if (turn > lastTurn) return;
      for (let i = 1; i <= MAX_WRITES; i++) turns.put(0, [id, turn + i]);
      summaries.delete(id);
      labels.delete(id);
      pieces.delete(keysUnder(id));
    });
    await ended(transaction);
  }

  async #connect(): Promise<void> {
    const request = indexedDB.open("kvplay", 1);
    request.addEventListener("upgradeneeded", () => {
      for (const name of ["summaries", "labels", "links"]) request.result.createObjectStore(name, { keyPath: "id" });
      for (const name of ["pieces", "turns"]) request.result.createObjectStore(name);
    });
    const db = (this.#db = await result(request));
    this.connections++;
    db.addEventListener("versionchange", () => db.close());
    // The browser hangs up when it clears the site's data, and may when the tab has slept.
    db.addEventListener("close", () => this.#reconnect());
  }

  #reconnect(): void {
    this.#connect().catch(() => setTimeout(() => this.#reconnect(), RECONNECT_DELAY));
  }

  #begin(mode: IDBTransactionMode): [IDBTransaction, Stores] {
    const names = Array.from(this.#db.objectStoreNames);
    const transaction = this.#db.transaction(names, mode);
    return [transaction, Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)])) as Stores];
  }
}
