// A sandbox with a transcript and a timeline, as pages and widgets use it.
import { Attachments } from "./attachments";
import { Channel, type Settings, type Source, StoppedError } from "./channel";
import { mayNameFile, packFiles } from "./data-files";
import { Gate } from "./gate";
import { host } from "./host";
import { Journal } from "./journal";
import { type EngineState, type Export, type Line, looks, type Looks, type Update } from "./messages";
import type { Bytes } from "./protocol";
import type { Discard, Entry, Listener, Receiver, Sandbox, State, Terms } from "./types";
import { Wholes } from "./wholes";

/** A session at one moment. */
export interface Version {
  readonly journal: Journal;
  /** Its clock, in Unix milliseconds. */
  readonly now: number;
  readonly firstCommand: string;
  readonly lastCommand: string;
}

/** What keeps a sandbox beyond the life of its page. */
export interface Saver {
  /** The journal has grown: `edited` by what a person did, or else by time alone. */
  follow(present: Version, edited: boolean): void;
  /** A reset, undo or branch is about to lose a version. Unless it is the `first` of a run, the one before holds it too. */
  setAside(version: Version, first: boolean): void;
  /** Resolves once all so far is saved, or the person has been told that it is not. */
  save(): Promise<void> | undefined;
}

const unopened: EngineState = { ready: false, paused: false, now: 0, revision: 0, keys: 0, deadline: null, viewing: null, imported: null, differing: [], connections: [] };

/** With this many entries in an update and more to come, nobody is reading each one. */
const RUSH = 100;

const isCommand = ({ kind }: Entry): boolean => kind === "command";

/** A change that Stop, a reset or closing has overtaken has not failed. */
export function unlessOvertaken(error: unknown): void {
  if (!(error instanceof StoppedError)) throw error;
}

export class RecordedSandbox implements Sandbox {
  state!: State;
  readonly entries: Entry[] = [];
  /** Is given the lines that were entered and will not run, after Stop, Ctrl-C, a crash or a change of session. */
  onUnrun: ((text: string, connection: string) => void) | undefined;
  readonly channel: Channel;
  readonly attachments: Attachments;
  readonly sockets = new Map<string, Receiver>();
  readonly terms: Terms | undefined;

  readonly #listeners = new Set<Listener>();
  readonly #wholes = new Wholes();
  readonly #gate = new Gate(() => this.#saver?.save(), () => this.#publish());
  #saver: Saver | undefined;
  /** The engine's transcript, which is ahead of `entries` until it is saved. */
  #latest: Line[] = [];
  /** The resets, undos and branches since the last command, each with the session as it was before. */
  #steps: { discard: Discard; journal: Journal }[] = [];
  #engine = unopened;
  #engineAt = 0;
  #revision = 0;
  #from = 0;
  #isRushing = false;
  /** How often it has started from other data, and why, while that is under way. */
  #opens = 0;
  #opening: "loaded" | "edited" | undefined;

  constructor(settings: Settings = {}) {
    const owner = {
      updated: this.#update.bind(this),
      discarding: (discard: Discard) => this.#setAside(discard, this.channel.journal.copy()),
      changed: () => {
        this.#publish();
        this.#gate.pass();
      },
      known: () => this.#latest.length,
    };
    this.terms = settings.terms;
    this.channel = new Channel({ ...settings, record: true }, owner);
    this.attachments = new Attachments(this.channel, () => this.saved());
    this.#publish();
  }

  /** Whether the engine has answered for the present session. */
  get isOpen(): boolean {
    return this.#opens > 0 && this.#opening === undefined;
  }

  get version(): Version {
    const [first, last] = [this.#latest.find(isCommand), this.#latest.findLast(isCommand)];
    return { journal: this.channel.journal, now: this.now(), firstCommand: first?.text.slice(0, 80) ?? "", lastCommand: last?.text.slice(0, 80) ?? "" };
  }

  /** Puts another session in this one's place, and gives its title. If it rejects, it must be called again. */
  async load(source: Source, resumeAt = 0, saver?: Saver): Promise<string> {
    this.#saver = saver;
    this.#steps = [];
    this.attachments.unsaved.clear();
    return this.#open("loaded", source, resumeAt);
  }

  async export(form: Export["form"], title: string, connection = ""): Promise<Bytes> {
    void this.attachments.send();
    return (await this.channel.call("export", { form, title, connection })).parts[0]!;
  }

  attach(name: string, text: string): Promise<void> {
    const sent = this.attachments.set(name, text);
    this.#publish();
    return sent;
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once nothing is running, and `entries` has all that has run. */
  idle(): Promise<void> {
    void this.attachments.send();
    return new Promise((resolve) => {
      const check = (): void => {
        if (this.state.running || !this.#gate.isEmpty) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.subscribe(check);
      check();
    });
  }

  saved(): Promise<void> {
    return new Promise((resolve) => {
      this.#gate.add(resolve);
      this.#gate.pass();
    });
  }

  async submit(text: string, connection = "", typed = false): Promise<readonly Entry[]> {
    const { lines, nextLine } = await this.channel.request("text", { connection, text, typed }, mayNameFile(text) ? packFiles() : undefined);
    if (nextLine > 0) this.onUnrun?.(text.split("\n").slice(nextLine - 1).join("\n"), connection);
    await this.saved();
    return lines;
  }

  async whole(index: number, escaped = false): Promise<string | undefined> {
    if (!this.#wholes.has(index)) await this.channel.request("flush", {});
    return this.#wholes.text(index, escaped);
  }

  async look<Topic extends keyof Looks>(topic: Topic, query: Looks[Topic]["request"], connection = ""): Promise<Looks[Topic]["reply"]> {
    return (await this.channel.call("look", { connection, topic, query: looks[topic](query) })).reply as Looks[Topic]["reply"];
  }

  async stop(): Promise<void> {
    await this.channel.stop().catch(unlessOvertaken);
  }

  async interrupt(connection = ""): Promise<void> {
    await this.channel.request("interrupt", { connection });
  }

  async connect(name: string): Promise<void> {
    await this.channel.call("connect", { connection: name });
  }

  async disconnect(name: string): Promise<void> {
    await this.channel.request("disconnect", { connection: name });
  }

  gather(more: boolean): void {
    if (more) this.#gate.gather();
    else this.#gate.release();
  }

  now(): number {
    const { now, paused, viewing } = this.#engine;
    if (this.#engine === unopened) return Date.now();
    return paused || viewing !== null ? now : now + Math.floor(performance.now() - this.#engineAt);
  }

  async pause(paused: boolean): Promise<void> {
    await this.channel.request("pause", { paused });
  }

  async advance(milliseconds: number): Promise<void> {
    const units = [["h", 3_600_000], ["m", 60_000], ["s", 1000]] as const;
    const [unit, size] = units.find(([, length]) => milliseconds % length === 0) ?? ["ms", 1];
    await this.submit(`:wait ${milliseconds / size}${unit}`);
  }

  async seek(index: number | null): Promise<void> {
    await (index === null ? this.channel.call("present", {}) : this.channel.call("seek", { index }));
  }

  async branch(index: number): Promise<void> {
    await this.channel.call("branch", { index }).catch(unlessOvertaken);
  }

  async undo(): Promise<void> {
    await this.channel.call("undo", {}).catch(unlessOvertaken);
  }

  async reset(): Promise<void> {
    const { journal } = this.channel;
    if (journal.state.length > 0 && (this.#latest.length > 0 || this.#opening)) this.#setAside("reset", journal);
    await this.#replace(new Journal());
  }

  async revert(): Promise<void> {
    const step = this.#steps.pop();
    if (step) await this.#replace(step.journal);
  }

  retry(): void {
    host.start();
  }

  close(): void {
    this.#listeners.clear();
    this.channel.close();
  }

  #setAside(discard: Discard, journal: Journal): void {
    this.#saver?.setAside({ ...this.version, journal }, this.#steps.length === 0);
    this.#steps.push({ discard, journal });
  }

  /** Goes on from other data, in the same session. */
  async #replace(journal: Journal): Promise<void> {
    const opened = this.#open("edited", journal);
    this.attachments.resend();
    await opened.catch(unlessOvertaken);
  }

  #open(why: "loaded" | "edited", source: Source, resumeAt = 0): Promise<string> {
    // Until a session has loaded, its texts are not known. Those of the last one must not take their place.
    if (this.#opening === "loaded" && why === "edited") this.attachments.replace([]);
    this.#opens++;
    [this.#opening, this.#latest] = [why, []];
    this.#gate.release();
    return this.channel.open(source, resumeAt);
  }

  #update({ logged, from, entries, wholes, attached, streams, state }: Update, parts: Bytes[], edited: boolean): void {
    const [opening, opens] = [this.#opening, this.#opens];
    const cut = opening !== undefined || from < this.#latest.length;
    this.#opening = undefined;
    this.#latest.length = from;
    for (const line of entries) this.#latest.push(line);
    if (cut) this.#wholes.cut(from);
    for (const { index, text, escaped } of wholes) this.#wholes.add(index, parts[text]!, parts[escaped]);
    if (opening === "loaded") this.attachments.replace(attached);
    if (entries.some((line) => line.job !== 0 && (isCommand(line) || line.kind === "comment"))) this.#steps = [];
    if (opening || state.revision !== this.#engine.revision) this.#revision++;
    [this.#engine, this.#engineAt] = [state, performance.now()];

    if (opening ? opening === "edited" : logged) this.#saver?.follow(this.version, edited || cut);
    if (cut || logged) this.#gate.add(() => opens === this.#opens && this.#show(from, entries));
    const wasRushing = this.#isRushing;
    this.#isRushing = !cut && state.ready && entries.length >= RUSH;
    if (this.#isRushing) this.#gate.gather();
    else if (cut || wasRushing) this.#gate.release();
    for (const { connection, bytes, closed } of streams) this.sockets.get(connection)?.(connection, parts[bytes], closed);
  }

  #show(from: number, lines: Line[]): void {
    this.entries.length = from;
    for (const line of lines) this.entries.push(line);
    this.#from = Math.min(this.#from, from);
  }

  #publish(): void {
    if (!this.attachments) return; // the download reports before the constructor has finished
    const { connections, paused, keys, deadline, viewing, imported, differing } = this.#engine;
    this.state = {
      loading: host.loading,
      queued: this.channel.queued,
      running: this.channel.running,
      revision: this.#revision,
      attachments: this.attachments.texts,
      revertible: this.#steps.at(-1)?.discard ?? null,
      connections: connections.filter(({ name }) => !this.sockets.has(name)),
      sockets: connections.filter(({ name }) => this.sockets.has(name)),
      paused, keys, deadline, viewing, imported, differing,
    };
    if (this.#gate.isGathering) return;
    const from = this.#from;
    this.#from = this.entries.length;
    for (const listener of this.#listeners) listener(from);
  }
}
