// The JavaScript pane, which also edits Lua. Its texts are attachments of the session,
// so they go into autosaves, files and links. Opening one runs nothing.
import { Cell, cloneCode } from "../code/cell";
import type { Language } from "../code/editor";
import { coalesce, part } from "../console/dom";
import type { Bench } from "../sandbox/panels";

/** Each attachment, and what it holds until it is edited. */
const examples = {
  javascript: `// redis is a connected node-redis client.
await redis.set("greeting", "hello", { EX: 60 });
const visits = await redis.incr("visits");
console.log(await redis.get("greeting"), visits);
`,
  lua: `local total = redis.call('INCRBY', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], 60, 'NX')
return total
`,
  "lua-arguments": "1 visits 5",
};
type Name = keyof typeof examples;

/** The line that runs a script, or loads it if it is a library of functions. */
function luaCommand(script: string, args: string): string {
  const quoted = `"${script.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  return /^#!lua name=/.test(script) ? `FUNCTION LOAD REPLACE ${quoted}` : `EVAL ${quoted} ${args.trim() || "0"}`;
}

class Pane {
  readonly #cell: Cell;
  readonly #choice: HTMLSelectElement;
  readonly #arguments: HTMLInputElement;
  /** Edits that the session has yet to take. */
  readonly #unsaved = new Map<Name, string>();
  #attachments: unknown;
  #runs = 0;

  constructor(
    private readonly root: HTMLElement,
    private readonly bench: Bench,
  ) {
    this.#choice = part<HTMLSelectElement>(root, "select");
    this.#arguments = part<HTMLInputElement>(root, "input");
    this.#cell = new Cell(root, bench.words, { run: () => void this.#run(), edited: () => this.#keep(this.#language, this.#cell.editor.text) });
    this.#arguments.addEventListener("input", () => this.#keep("lua-arguments", this.#arguments.value));
    this.#choice.addEventListener("change", () => void this.#stop().then(() => this.#open()));
    part(root, "[name=run]").addEventListener("click", () => void this.#run());
    part(root, "[name=stop]").addEventListener("click", () => void this.#stop());
    this.#open();
  }

  /** Follows the session when another is opened in its place. */
  refresh(): void {
    const { attachments } = this.bench.sandbox.state;
    if (attachments === this.#attachments) return;
    this.#attachments = attachments;
    if (this.#text(this.#language) !== this.#cell.editor.text || this.#text("lua-arguments") !== this.#arguments.value) this.#open();
  }

  get #language(): Language {
    return this.#choice.value as Language;
  }

  #text(name: Name): string {
    return this.#unsaved.get(name) ?? this.bench.sandbox.state.attachments.get(name) ?? examples[name];
  }

  #open(): void {
    this.#cell.editor.open(this.#text(this.#language), this.#language);
    this.#cell.clear();
    this.#arguments.value = this.#text("lua-arguments");
    part(this.root, ".code-arguments").hidden = this.#language !== "lua";
  }

  #keep(name: Name, text: string): void {
    this.#unsaved.set(name, text);
    this.#save();
  }

  readonly #save = coalesce(async () => {
    for (const [name, text] of this.#unsaved) {
      const saved = await this.bench.sandbox.attach(name, text).then(() => true, (error: Error) => error.name === "StoppedError" && undefined);
      if (saved && this.#unsaved.get(name) === text) this.#unsaved.delete(name);
      if (saved === undefined) this.#save(); // Stop dropped the request
      part(this.root, ":scope > .problem").hidden = saved !== false;
    }
    // Each save writes the whole text into the journal, so typing is gathered into a few.
    await new Promise((resolve) => setTimeout(resolve, 300));
  });

  async #run(): Promise<void> {
    const stop = part(this.root, "[name=stop]");
    // An example that has been run belongs in the session as much as an edit does.
    for (const name of this.#language === "lua" ? (["lua", "lua-arguments"] as const) : [this.#language]) this.#keep(name, this.#text(name));
    this.#runs++;
    stop.hidden = false;
    await (this.#language === "lua" ? this.#runLua() : this.#cell.run(this.bench.sandbox));
    if (--this.#runs > 0) return;
    if (stop.matches(":focus")) part(this.root, "[name=run]").focus();
    stop.hidden = true;
  }

  async #runLua(): Promise<void> {
    const cell = this.#cell;
    cell.clear();
    cell.say("code.running");
    const entries = await this.bench.sandbox.submit(luaCommand(cell.editor.text, this.#arguments.value), this.bench.connection());
    const answer = entries.find(({ kind }) => kind !== "command");
    if (!answer) return cell.say("code.stopped");
    cell.print(answer.text, answer.kind !== "reply");
    if (answer.kind === "reply") return cell.say("code.done", { n: 1 });
    const line = Number(/user_(?:script|function):(\d+)/.exec(answer.text)?.[1]);
    cell.say(line ? "code.failedAt" : "code.failed", { line });
    cell.editor.mark(line);
  }

  async #stop(): Promise<void> {
    await this.#cell.stop();
    if (this.#runs > 0 && this.#language === "lua") await this.bench.sandbox.stop();
  }
}

export function mount(host: HTMLElement, bench: Bench): () => void {
  const pane = new Pane(host.appendChild(bench.words.translate(cloneCode("pane"))), bench);
  return () => pane.refresh();
}
