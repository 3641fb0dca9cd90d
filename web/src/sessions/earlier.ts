// What a reset, an undo or a branch has taken out of a session. Each is stored as a session of its own,
// in the very transaction that overwrites the original, so the store never holds the one without the other.
import type { Journal } from "../runtime/journal";
import { randomId, type Store, type Summary } from "./store";

export interface Version {
  readonly journal: Journal;
  readonly summary: Summary;
}

export class EarlierVersions {
  /** Those that every write must include until one is confirmed. */
  unsaved: Version[] = [];
  readonly #summaries = new WeakMap<Journal, Summary>();

  constructor(private readonly store: Store) {}

  add(journal: Journal, firstCommand: string): void {
    const summary = { id: randomId(), turn: 1, ...this.store.stamp(), firstCommand, earlier: true };
    this.#summaries.set(journal, summary);
    this.unsaved = [...this.unsaved, { journal, summary }];
  }

  /** A write has stored `versions`, and `present` as the session. If that was taken back from here, it needs no copy. */
  confirm(versions: Version[], present: Journal): void {
    this.unsaved = this.unsaved.filter((version) => !versions.includes(version));
    const copy = this.#summaries.get(present);
    this.#summaries.delete(present);
    // A copy that stays does no harm.
    if (copy) this.store.delete(copy.id, copy.turn).catch(console.warn);
  }
}
