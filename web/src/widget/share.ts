// One block's share of a keyspace. To a console it is a sandbox that holds only that block's entries.
import type { View } from "../console/entry";
import type { Argument, Entry, Listener, State, Value } from "../runtime/types";
import type { Cell } from "./cells";
import type { Keyspace } from "./keyspace";
import type { Block, Deed } from "./types";

type ConsoleSandbox = View["sandbox"];

export class Share implements ConsoleSandbox {
  readonly entries: Entry[] = [];
  /** Where each of them is in the whole transcript. */
  readonly #places: number[] = [];
  readonly #listeners = new Set<Listener>();
  #changedFrom = 0;

  constructor(
    private readonly keyspace: Keyspace,
    private readonly block: Block,
  ) {}

  get state(): State {
    const { keyspace, block } = this;
    const queued = keyspace.waiting(block).map(({ text }) => ({ text, connection: "" }));
    return { ...keyspace.sandbox.state, running: keyspace.isBusyFor(block), queued };
  }

  /** Drops the entries from a place in the whole transcript on. */
  cut(from: number): void {
    const kept = this.#places.findLastIndex((place) => place < from) + 1;
    this.entries.length = this.#places.length = kept;
    this.#changedFrom = Math.min(this.#changedFrom, kept);
  }

  add(entry: Entry): void {
    this.#places.push(entry.index);
    this.entries.push({ ...entry, index: this.entries.length });
  }

  publish(): void {
    const from = this.#changedFrom;
    this.#changedFrom = this.entries.length;
    for (const listener of this.#listeners) listener(from);
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Runs the block and then its cell, if it has one, or else a line from the prompt, and tells the page. */
  async run(typed?: string, cell?: Cell): Promise<readonly Entry[] | undefined> {
    const { keyspace, block } = this;
    const text = typed ?? block.text;
    block.emit("run", { text });
    let entries = await this.#keep(typed === undefined ? keyspace.run(block) : keyspace.perform(block, [{ role: "typed", text }]));
    if (entries && cell) {
      const from = this.entries.length;
      entries = (await cell.run(text)) ? this.entries.slice(from) : undefined;
    }
    if (entries) block.emit("result", { text, entries: entries.map(({ kind, connection, text: line }) => ({ kind, connection, text: line })) });
    return entries;
  }

  async submit(text: string): Promise<readonly Entry[]> {
    return (await this.run(text)) ?? [];
  }

  async interrupt(): Promise<void> {
    await this.#keep(this.keyspace.perform(this.block, [{ role: "interrupt", text: "" }]));
  }

  stop(): Promise<void> {
    return this.keyspace.stop();
  }

  whole(index: number, escaped?: boolean): Promise<string | undefined> {
    return this.keyspace.sandbox.whole(this.#places[index] ?? -1, escaped);
  }

  look(topic: string, args?: readonly Argument[]): Promise<Value> {
    return this.keyspace.sandbox.look(topic, args);
  }

  seek(index: number | null): Promise<void> {
    return this.keyspace.sandbox.seek(index === null ? null : (this.#places[index] ?? -1));
  }

  disconnect(name: string): Promise<void> {
    return this.keyspace.sandbox.disconnect(name);
  }

  retry(): void {
    this.keyspace.sandbox.retry();
  }

  /** Only what has come to an end is kept as progress, so that a reload never starts an endless script. */
  async #keep<T>(work: Promise<T>): Promise<T> {
    const result = await work;
    const own = this.keyspace.finished.filter(({ block, role }) => block === this.block && role !== "setup");
    this.block.save({ deeds: own.map(({ role, text }): Deed => ({ role, text })) });
    return result;
  }
}
