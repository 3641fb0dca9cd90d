// What the element and its player know of each other. After a host's upgrade the two can come
// from different releases, so these interfaces may only grow.

/** A <kv-play>, as its player sees it. */
export interface Block extends HTMLElement {
  /** The block as it stands, with the reader's edits. */
  readonly text: string;
  readonly original: string;
  readonly setups: readonly string[];
  /** Undefined unless it is an exercise. */
  readonly goal: string | undefined;
  /** The blocks of its keyspace that come before it, without exercises. */
  readonly earlier: readonly Block[];
  readonly progress: Progress;
  /** Adds to the progress, which an exercise keeps in storage. */
  save(change: Progress): void;
  emit(name: string, detail?: object): void;
  run(): Promise<void>;
  reset(): Promise<void>;
  /** Shows the editor in place of the author's block. */
  openEditor(): void;
  /** Says that the engine could not be started. */
  failed(reason: string): void;
}

/** One thing done in a keyspace. Doing them all again restores it. */
export interface Deed {
  readonly role: "setup" | "block" | "typed" | "interrupt";
  readonly text: string;
}

export interface Act extends Deed {
  readonly block: Block;
}

export interface Progress {
  readonly draft?: string | undefined;
  readonly deeds?: readonly Deed[];
  readonly solved?: boolean;
}

export interface Player {
  /** Shows the console. */
  open(): void;
  run(): Promise<void>;
  /** The reader has opened the editor. */
  edit(): Promise<void>;
  check(): Promise<void>;
  reset(): void;
  /** Follows a change of the element's language. */
  speak(tag: string): void;
  /** Takes the console away, and returns what another player needs to go on. */
  leave(): Handover;
}

export interface Handover {
  readonly open: boolean;
  readonly acts: readonly Act[];
}

export interface PlayerModule {
  attach(block: Block, stage: HTMLElement, from?: Handover): Player;
}
