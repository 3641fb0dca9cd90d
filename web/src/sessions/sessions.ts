// Which session the page's sandbox holds: it opens the right one at the start, keeps it
// saved, and puts another in its place on request. The dialogs load when first opened.
import { part } from "../console/dom";
import type { Args, Words } from "../console/words";
import { type Source, StoppedError } from "../runtime/channel";
import { Journal } from "../runtime/journal";
import { encode, reason } from "../runtime/protocol";
import { RecordedSandbox } from "../runtime/sandbox";
import { attempt } from "../sandbox/storage";
import { Autosave, type Stored } from "./autosave";
import { download, FRAGMENT, MAX_FILE, pack, readLink, root, unpack } from "./packing";
import { type Listed, Store } from "./store";

/** In sessionStorage, the session of this tab; in localStorage, where a closed one's clock had got to. */
const TAB_KEY = "kvplay-session";
const CLOCK_KEY = "kvplay-clock";

/** A name that changes with the engine. */
const ENGINE = ASSETS.full.url;

/** A link may carry commands, to run or to put in the prompt of a new session. */
const COMMANDS = /^#(run|fill)=/;
const inAddress = (): boolean => location.hash.startsWith(FRAGMENT) || COMMANDS.test(location.hash);

export class Sessions {
  readonly sandbox = new RecordedSandbox({ durable: true });
  /** Undefined where storage is forbidden. */
  store: Store | undefined;
  #autosave: Autosave | undefined;
  #title = "";
  #failing = false;
  /** Whether the address is still that of a link. */
  #onLink = false;
  #offered: (() => Promise<void>) | undefined;
  readonly #note = part(document, ".session-note");

  constructor(
    readonly words: Words,
    private readonly fill: (text: string) => void,
  ) {
    this.sandbox.onJournal = (edited, more) => {
      this.#autosave?.follow(this.sandbox, edited, more);
      if (edited) this.#leaveLink();
    };
    this.sandbox.onDiscard = (journal) => this.#autosave?.setAside(journal);
    addEventListener("pagehide", () => this.#leaving());
    document.addEventListener("visibilitychange", () => document.hidden && this.#leaving());
    addEventListener("hashchange", () => inAddress() && void this.#openLink());
    part(this.#note, ".note-download").addEventListener("click", () => this.#attend(this.#offered?.()));
    part(this.#note, ".note-close").addEventListener("click", () => (this.#note.hidden = true));
    part(document, "#share").addEventListener("click", () => this.#attend(import("./share").then(({ show }) => show(this))));
    part(document, "#sessions").addEventListener("click", () => this.#attend(import("./list").then(({ show }) => show(this))));
    this.#attend(this.#start());
  }

  get id(): string | undefined {
    return this.#autosave?.id;
  }

  get title(): string {
    return this.#title;
  }

  async openNew(): Promise<void> {
    await this.#replace(new Journal());
    this.#leaveLink();
  }

  async openFile(file: Blob): Promise<void> {
    await this.#replace(await unpack(file, MAX_FILE));
    this.sandbox.onJournal?.(true, false);
  }

  /** A session that won't open stays in the store, marked, and is offered as a file. */
  async openSaved({ id, title, refusedBy }: Listed): Promise<void> {
    const stored = { id, ...(await this.store!.read(id)) };
    const [clockId, now] = attempt(() => localStorage.getItem(CLOCK_KEY))?.split(" ") ?? [];
    try {
      if (stored.journal.state.length === 0) throw new Error("its data is missing");
      await this.#replace(stored.journal, title, stored, clockId === id ? Number(now) : 0);
    } catch (error) {
      if (error instanceof StoppedError) return;
      const { log, state } = stored.journal;
      const file = async (): Promise<void> => download("kvplay-damaged.bin", await pack(encode([["log", ...log], ["state", ...state]])));
      this.#say("sessions.damaged", { reason: reason(error) }, file);
      this.#attend(this.store?.label({ id, title, refusedBy: ENGINE }));
      // The tab remembers this session until the new one is edited, so a reload into a newer release opens it.
      if (!this.#autosave) await this.#replace(new Journal());
      return;
    }
    this.#leaveLink();
    if (refusedBy) await this.store?.label({ id, title });
  }

  async rename(id: string | undefined, title: string): Promise<void> {
    if (id === this.id) this.#title = title;
    if (id === this.id && this.#autosave) this.#autosave.title = title;
    if (id !== undefined) await this.store?.label({ id, title });
  }

  async delete(id: string): Promise<void> {
    if (id === this.id) await this.openNew();
    await this.store?.delete(id);
  }

  async download(form: string, extension: string): Promise<void> {
    const bytes = await this.sandbox.export(form, this.#title);
    download(`${this.#title || "session"}.${extension}`, form === "file" ? await pack(bytes) : bytes);
  }

  async #start(): Promise<void> {
    let saved: Listed[] = [];
    try {
      const store = await Store.open();
      saved = await store.list();
      this.store = store;
    } catch (error) {
      this.#saved(error);
    }
    if (inAddress() || document.querySelector("#saved-session")) return this.#openLink();
    const own = attempt(() => sessionStorage.getItem(TAB_KEY));
    const latest = saved.find(({ id, refusedBy, earlier }) => refusedBy !== ENGINE && (own ? id === own : !earlier));
    try {
      await (latest ? this.openSaved(latest) : this.openNew());
    } finally {
      if (!this.sandbox.channel.hasSource) await this.openNew();
    }
  }

  async #openLink(): Promise<void> {
    try {
      if (COMMANDS.test(location.hash)) return await this.#openCommands();
      await this.#replace(await readLink());
      this.#onLink = true;
      document.querySelector(".saved")?.remove();
    } catch (error) {
      if (error instanceof StoppedError) return;
      this.#say("sessions.linkFailed", { reason: reason(error) });
      if (!this.sandbox.channel.hasSource) await this.#replace(new Journal());
      this.#onLink = true;
    }
  }

  async #openCommands(): Promise<void> {
    const [prefix = "", verb] = COMMANDS.exec(location.hash) ?? [];
    const text = decodeURIComponent(location.hash.slice(prefix.length));
    await this.#replace(new Journal());
    this.#onLink = true;
    if (verb === "run") void this.sandbox.submit(text);
    else this.fill(text);
  }

  /** From here on the page is the reader's own session, and a reload must bring that back. */
  #leaveLink(): void {
    if (this.#onLink) {
      this.#onLink = false;
      for (const element of document.querySelectorAll(".shared-head, .saved, #saved-session")) element.remove();
      history.replaceState(null, "", root);
    }
    this.#remember();
  }

  /** If the source won't open, it rejects with the session before back in place. */
  async #replace(source: Source, title = "", stored?: Stored, now = 0): Promise<void> {
    const { sandbox, store } = this;
    const before = sandbox.channel.hasSource && { autosave: this.#autosave, journal: sandbox.channel.journal, now: sandbox.now() };
    this.#leaving();
    this.#autosave = undefined;
    const autosave = store && new Autosave(store, (error) => this.#saved(error), title, stored);
    try {
      this.#title = (await sandbox.load(source, now)) || title;
    } catch (error) {
      if (error instanceof StoppedError && sandbox.channel.hasSource) {
        this.#autosave ??= store && new Autosave(store, (failure) => this.#saved(failure), "");
      } else if (before) {
        await sandbox.load(before.journal, before.now);
        this.#autosave = before.autosave;
      }
      throw error;
    }
    if (autosave) autosave.title = this.#title;
    this.#autosave = autosave;
  }

  #remember(): void {
    const { id } = this;
    if (id !== undefined) attempt(() => sessionStorage.setItem(TAB_KEY, id));
  }

  #leaving(): void {
    this.#autosave?.flush();
    if (!this.#autosave || this.#onLink || this.sandbox.state.viewing !== null) return;
    attempt(() => localStorage.setItem(CLOCK_KEY, `${this.id} ${this.sandbox.now()}`));
  }

  #saved(error?: unknown): void {
    const failing = error !== undefined;
    if (!failing && !this.#onLink) this.#remember();
    if (failing === this.#failing) return;
    this.#failing = failing;
    part(document, ".not-saving").hidden = !failing;
    this.#note.hidden = true;
    const full = error instanceof DOMException && error.name === "QuotaExceededError";
    if (failing) this.#say(full ? "sessions.storageFull" : "sessions.storageForbidden", {}, () => this.download("file", "kvplay"));
  }

  #say(message: string, args: Args, offered?: () => Promise<void>): void {
    this.words.say(part(this.#note, ".note-text"), message, args);
    this.#offered = offered;
    part(this.#note, ".note-download").hidden = !offered;
    this.#note.hidden = false;
  }

  #attend(work: Promise<unknown> | undefined): void {
    work?.catch((error: unknown) => error instanceof StoppedError || this.#say("sessions.failed", { reason: reason(error) }));
  }
}
