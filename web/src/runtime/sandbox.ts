// A sandbox with a transcript and a timeline, as pages and widgets use it.
import { Channel, type Settings, type Source, StoppedError } from "./channel";
import { host } from "./host";
import { Journal } from "./journal";
import { type Bytes, decoder, encode, type EngineState, type Update } from "./protocol";
import type { Argument, Entry, Listener, Receiver, Sandbox, Socket, State, Value } from "./types";

/** The whole texts of long replies are kept up to this many bytes, the latest first. */
const WHOLE_BYTES = 128 << 20;
const MAX_REVERTS = 20;
/** Saving and drawing take far longer than a command, so those of a socket are gathered for this many milliseconds. */
const GATHERING = 100;

const unopened: EngineState = { ready: false, paused: false, now: 0, revision: 0, differing: [], connections: [] };

/** A change that Stop, a reset or closing has overtaken has not failed. */
export function unlessOvertaken(error: unknown): void {
  if (!(error instanceof StoppedError)) throw error;
}

export class RecordedSandbox implements Sandbox {
  state!: State;
  readonly entries: Entry[] = [];
  /** Is called when the journal may have grown, before anything is shown: whether by an edit, and whether more is coming. */
  onJournal: ((edited: boolean, more: boolean) => void) | undefined;
  /** Is called just before a reset, undo or branch, with a journal of work that no earlier call has had. */
  onDiscard: ((journal: Journal) => void) | undefined;
  readonly channel: Channel;

  readonly #listeners = new Set<Listener>();
  readonly #wholes = new Map<number, { text: Bytes; escaped: Bytes | undefined }>();
  readonly #sockets = new Map<string, Receiver>();
  #earlier: Journal[] = [];
  #hasNewWork = false;
  #engine = unopened;
  #engineAt = 0;
  #revision = 0;
  #from = 0;
  #replaced: "loaded" | "edited" | undefined;
  #attachments = new Map<string, string>();
  /** What `onJournal` has yet to hear. */
  #unjournaled: { edited: boolean } | undefined;
  #gathering: number | undefined;

  constructor(settings: Settings = {}) {
    const owner = {
      updated: this.#update.bind(this),
      changed: this.#publish.bind(this),
      known: () => this.entries.length,
    };
    this.channel = new Channel({ ...settings, record: true }, owner);
    this.#publish();
  }

  /** Puts another session in this one's place, and gives its title. If it rejects, it must be called again. */
  async load(source: Source, resumeAt = 0): Promise<string> {
    this.#release();
    this.#earlier = [];
    this.#replaced = "loaded";
    return String(await this.channel.open(source, resumeAt));
  }

  /** The session in one of the forms that engine/console/wire names. */
  async export(form: string, title: string): Promise<Bytes> {
    return (await this.channel.call("export", form, title)).parts[0]!;
  }

  async attach(name: string, text: string): Promise<void> {
    await this.channel.call("attach", name, text);
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once nothing is running. */
  idle(): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (this.state.running) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.subscribe(check);
      check();
    });
  }

  async submit(text: string, connection = ""): Promise<readonly Entry[]> {
    return (await this.channel.request("text", [connection, text])).lines;
  }

  async whole(index: number, escaped = false): Promise<string | undefined> {
    if (!this.#wholes.has(index)) await this.channel.request("flush");
    const whole = this.#wholes.get(index);
    return whole && decoder.decode((escaped && whole.escaped) || whole.text);
  }

  async look(topic: string, args: readonly Argument[] = [], connection = ""): Promise<Value> {
    return (await this.channel.call("look", connection, topic, ...args)).values[0] ?? null;
  }

  async stop(): Promise<void> {
    await this.channel.stop().catch(unlessOvertaken);
  }

  async interrupt(connection = ""): Promise<void> {
    await this.channel.request("interrupt", [connection]);
  }

  async connect(name: string): Promise<void> {
    await this.channel.call("connect", name);
  }

  async disconnect(name: string): Promise<void> {
    await this.channel.request("disconnect", [name]);
  }

  socket(receive: Receiver): Socket {
    const find = (name: string) => this.#engine.connections.find((connection) => connection.name === name);
    let number = 1;
    while (this.#sockets.has(`js${number}`) || find(`js${number}`)) number++;
    const name = `js${number}`;
    this.#sockets.set(name, receive);
    return {
      get listening() {
        return Boolean(find(name)?.subscribed || find(name)?.monitoring);
      },
      write: async (commands) => {
        this.#gathering ??= setTimeout(() => this.#release(), GATHERING);
        return !((await this.channel.request("batch", [name], encode(commands))).error instanceof StoppedError);
      },
      close: async () => {
        // Stop drops requests, and may drop this one.
        do await this.disconnect(name);
        while (find(name) && this.channel.hasSource);
        this.#sockets.delete(name);
        this.#release();
      },
    };
  }

  now(): number {
    const { now, paused, viewing } = this.#engine;
    if (this.#engine === unopened) return Date.now();
    return paused || viewing !== undefined ? now : now + Math.floor(performance.now() - this.#engineAt);
  }

  async pause(paused: boolean): Promise<void> {
    await this.channel.request("pause", [String(paused)]);
  }

  async advance(milliseconds: number): Promise<void> {
    const units = [["h", 3_600_000], ["m", 60_000], ["s", 1000]] as const;
    const [unit, size] = units.find(([, length]) => milliseconds % length === 0) ?? ["ms", 1];
    await this.submit(`:wait ${milliseconds / size}${unit}`);
  }

  async seek(index: number | null): Promise<void> {
    await (index === null ? this.channel.call("present") : this.channel.call("seek", index));
  }

  branch(index: number): Promise<void> {
    return this.#revertibly(() => this.channel.call("branch", index));
  }

  undo(): Promise<void> {
    return this.#revertibly(() => this.channel.call("undo"));
  }

  reset(): Promise<void> {
    return this.#revertibly(() => this.#open(new Journal()));
  }

  async revert(): Promise<void> {
    const journal = this.#earlier.pop();
    if (journal) await this.#open(journal).catch(unlessOvertaken);
  }

  retry(): void {
    host.start();
  }

  close(): void {
    this.#listeners.clear();
    this.channel.close();
  }

  async #revertibly(change: () => Promise<unknown>): Promise<void> {
    this.#release();
    const before = this.#earlier;
    if (this.entries.length > 0 || this.#attachments.size > 0) {
      const journal = this.channel.journal.copy();
      this.#earlier = [...before, journal].slice(-MAX_REVERTS);
      if (this.#hasNewWork) this.onDiscard?.(journal);
      this.#hasNewWork = false;
    }
    try {
      await change().catch(unlessOvertaken);
    } catch (error) {
      this.#earlier = before;
      this.#publish();
      throw error;
    }
  }

  #open(journal: Journal): Promise<unknown> {
    this.#replaced = "edited";
    return this.channel.open(journal);
  }

  #update({ from, entries, wholes, attached, streams, state }: Update, parts: Bytes[], edited: boolean): void {
    const cut = from < this.entries.length;
    if (cut) {
      for (const index of this.#wholes.keys()) if (index >= from) this.#wholes.delete(index);
    }
    this.entries.length = from;
    this.#from = Math.min(this.#from, from);
    for (const line of entries) this.entries.push(line);
    for (const { index, text, escaped = -1 } of wholes) this.#keepWhole(index, parts[text]!, parts[escaped]);
    this.#hasNewWork ||= this.#replaced !== undefined || attached.length > 0 || entries.some(({ job }) => job !== 0);
    if (this.#replaced || state.revision !== this.#engine.revision) this.#revision++;
    if (this.#replaced || attached.length > 0) this.#attachments = new Map([...(this.#replaced ? [] : this.#attachments), ...attached]);
    this.#engine = state;
    this.#engineAt = performance.now();
    this.#unjournaled = { edited: edited || this.#replaced === "edited" || this.#unjournaled?.edited === true };
    this.#replaced = undefined;
    if (cut) this.#release();
    for (const { connection, bytes = -1, closed } of streams) this.#sockets.get(connection)?.(parts[bytes], closed);
  }

  #keepWhole(index: number, text: Bytes, escaped: Bytes | undefined): void {
    this.#wholes.set(index, { text, escaped });
    let total = 0;
    for (const [kept, whole] of Array.from(this.#wholes).toReversed()) {
      total += whole.text.length + (whole.escaped?.length ?? 0);
      if (total > WHOLE_BYTES && kept !== index) this.#wholes.delete(kept);
    }
  }

  /** Ends any gathering. */
  #release(): void {
    if (this.#gathering === undefined) return;
    clearTimeout(this.#gathering);
    this.#gathering = undefined;
    this.#publish();
  }

  #publish(): void {
    if (!this.channel) return; // the download reports before the constructor has finished
    const { connections, paused, deadline = null, viewing = null, differing } = this.#engine;
    this.state = {
      loading: host.loading,
      queued: this.channel.queued.map(([connection, text]) => ({ connection: String(connection), text: String(text) })),
      running: this.channel.running,
      revision: this.#revision,
      attachments: this.#attachments,
      revertible: this.#earlier.length > 0,
      connections: connections.filter(({ name }) => !this.#sockets.has(name)),
      paused, deadline, viewing, differing,
    };
    if (this.#gathering !== undefined) return;
    const [from, news] = [this.#from, this.#unjournaled];
    this.#unjournaled = undefined;
    if (news) this.onJournal?.(news.edited, this.#engine.ready);
    this.#from = this.entries.length;
    for (const listener of this.#listeners) listener(from);
  }
}
