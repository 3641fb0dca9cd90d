// A keyspace is one sandbox and the blocks that share it. It plays their texts one after another
// on a stopped clock, by the rules in docs/embedding.md, and gives each new entry to the block
// that spoke last.
import { Journal } from "../runtime/journal";
import { RecordedSandbox, unlessOvertaken } from "../runtime/sandbox";
import type { Entry } from "../runtime/types";
import { Share } from "./share";
import type { Act, Block, Deed } from "./types";

const named = new Map<string, Keyspace>();

const isReaders = ({ role }: Deed): boolean => role === "typed" || role === "interrupt";

export class Keyspace {
  readonly sandbox = new RecordedSandbox({ paused: true });
  /** All that has been asked for since it was last empty. The first #done of them are over. */
  acts: Act[] = [];
  #done = 0;
  readonly #members = new Set<Block>();
  readonly #shares = new WeakMap<Block, Share>();
  #queue: Promise<unknown> = this.#empty();
  /** Moves on at Stop and Reset, which drop what is queued. */
  #turn = 0;
  #speaker: Act | undefined;
  #asker: Block | undefined;
  /** Whether a block was stopped part of the way through. */
  #spoiled = false;

  private constructor(private readonly isExercise: boolean) {
    this.sandbox.subscribe((from) => this.#deal(from));
  }

  static join(block: Block): Keyspace {
    const isExercise = block.goal !== undefined;
    const name = isExercise ? null : block.getAttribute("keyspace");
    const keyspace = (name && named.get(name)) || new Keyspace(isExercise);
    if (name) named.set(name, keyspace);
    keyspace.#members.add(block);
    return keyspace;
  }

  leave(block: Block): void {
    if (!block.isConnected && this.isBusyFor(block)) void this.stop();
    this.#members.delete(block);
    if (this.#members.size > 0) return;
    for (const [name, keyspace] of named) if (keyspace === this) named.delete(name);
    this.#turn++;
    this.sandbox.close();
  }

  /** A block's own part of the transcript. */
  shareOf(block: Block): Share {
    const share = this.#shares.get(block) ?? new Share(this, block);
    this.#shares.set(block, share);
    return share;
  }

  get finished(): Act[] {
    return this.acts.slice(0, this.#done);
  }

  isBusyFor(block: Block): boolean {
    return this.#asker === block && (this.#done < this.acts.length || this.sandbox.state.running);
  }

  /** The lines typed in a block that wait for their turn. */
  waiting(block: Block): Act[] {
    return this.acts.slice(this.#done).filter((act) => act.block === block && act.role === "typed" && act !== this.#speaker);
  }

  /** It starts afresh, so that the time the reader has taken changes no reply, unless that would lose their work. */
  run(block: Block): Promise<readonly Entry[] | undefined> {
    const hasWork = this.acts.some((act) => isReaders(act) || (act.role === "block" && act.block.hasAttribute("type")));
    if (!hasWork || this.#spoiled || this.#has(block, "block")) this.reset();
    return this.perform(block, [this.#textOf(block, block.text)]);
  }

  /** Does things in a block, after all that it depends on. It gives the entries of the last, unless that was dropped. */
  perform(block: Block, deeds: readonly Deed[]): Promise<readonly Entry[] | undefined> {
    const acts: Act[] = [];
    for (const each of [...block.earlier, block]) {
      if (!this.#has(each, "setup")) acts.push(...each.setups.map((text) => ({ block: each, role: "setup", text }) as const));
      // What the reader has made of an earlier block must not put an exercise out of reach.
      if (each !== block && !this.#has(each, "block")) acts.push(this.#textOf(each, this.isExercise ? each.original : each.text));
    }
    return this.play(block, [...acts, ...deeds.map((deed) => ({ ...deed, block }))]);
  }

  play(asker: Block, acts: readonly Act[]): Promise<readonly Entry[] | undefined> {
    const turn = this.#turn;
    this.acts.push(...acts);
    this.#asker = asker;
    this.#deal(Infinity);
    const played = this.#queue.then(() => this.#playInTurn(acts, turn));
    this.#queue = played;
    return played;
  }

  async stop(): Promise<void> {
    this.#turn++;
    const dropped = this.acts.splice(this.#done);
    this.#spoiled ||= !dropped.every(isReaders);
    await this.sandbox.stop();
    this.#deal(Infinity);
  }

  reset(): void {
    this.#turn++;
    if (this.acts.length > 0 || this.sandbox.entries.length > 0) this.#queue = Promise.all([this.#queue, this.#empty()]);
    [this.acts, this.#done, this.#spoiled] = [[], 0, false];
  }

  #empty(): Promise<unknown> {
    return this.sandbox.load(new Journal()).catch(unlessOvertaken);
  }

  #has(block: Block, role: Deed["role"]): boolean {
    return this.acts.some((act) => act.block === block && act.role === role);
  }

  /** A block with a type is no transcript: its own cell runs it, and only when its Run is pressed. */
  #textOf(block: Block, text: string): Act {
    return { block, role: "block", text: block.hasAttribute("type") ? "" : text };
  }

  async #playInTurn(acts: readonly Act[], turn: number): Promise<readonly Entry[] | undefined> {
    const { sandbox } = this;
    let from = sandbox.entries.length;
    if (turn === this.#turn && !acts.every(isReaders)) await sandbox.pause(true);
    for (const act of acts) {
      if (turn !== this.#turn) break;
      [this.#speaker, from] = [act, sandbox.entries.length];
      void (act.role === "interrupt" ? sandbox.interrupt() : sandbox.submit(act.text));
      await sandbox.idle(); // a text that ends in a blocked command is never done, but the next may go on
      if (turn === this.#turn) this.#done++;
    }
    if (!this.isExercise) await sandbox.pause(false);
    this.#deal(Infinity);
    return turn === this.#turn ? sandbox.entries.slice(from) : undefined;
  }

  /** A setup shows nothing but its faults. That something was stopped is told to whoever asked for it. */
  #deal(from: number): void {
    const shares = Array.from(new Set([...this.#members, ...this.acts.map((act) => act.block)]), (block) => this.shareOf(block));
    for (const share of shares) share.cut(from);
    for (const entry of this.sandbox.entries.slice(from)) {
      const isFault = entry.kind === "error" || entry.kind === "notice";
      const block = entry.code === "stopped" || entry.code === "crashed" ? this.#asker : this.#speaker?.block;
      if (block && (isFault || this.#speaker?.role !== "setup")) this.shareOf(block).add(entry);
    }
    for (const share of shares) share.publish();
  }
}
