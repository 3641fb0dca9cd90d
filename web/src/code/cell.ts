// A cell is an editor with what its code printed underneath. The sandbox's pane and
// <kv-play type="js"> each put their own buttons around one.
import html from "fragments:code";
import { coalesce, fragments, part } from "../console/dom";
import type { Args, Words } from "../console/words";
import type { Sandbox } from "../runtime/types";
import { CodeEditor, type EditorOwner } from "./editor";
import { Run } from "./run";

export const cloneCode = fragments(html);

const calm = new Set(["code.running", "code.listening", "code.done", "code.stopped"]);

export class Cell {
  readonly element: HTMLElement;
  readonly editor: CodeEditor;
  readonly #printed: HTMLElement;
  #run: Run | undefined;
  readonly #scroll = coalesce(async () => {
    await new Promise(requestAnimationFrame);
    this.#printed.scrollTop = this.#printed.scrollHeight;
  });

  constructor(
    host: Element,
    private readonly words: Words,
    owner: Omit<EditorOwner, "label">,
  ) {
    this.element = host.appendChild(words.translate(cloneCode("cell")));
    this.#printed = part(this.element, ".cell-printed");
    this.editor = new CodeEditor(part(this.element, ".cell-editor"), { ...owner, label: () => words.text("code.editor") });
  }

  /** Runs the editor's JavaScript, in place of any earlier run. Resolves when it has ended. */
  async run(sandbox: Sandbox): Promise<void> {
    while (this.#run) await this.stop();
    this.clear();
    this.say("code.running");
    const screen = { print: this.print.bind(this), listening: () => this.say("code.listening") };
    this.#run = new Run(sandbox, this.editor.text, screen);
    const { message, args, line } = await this.#run.ended;
    this.#run = undefined;
    this.say(message, args);
    this.editor.mark(line);
  }

  async stop(): Promise<void> {
    this.#run?.stop();
    await this.#run?.ended;
  }

  /** Takes away the result of the last run. */
  clear(): void {
    this.#printed.replaceChildren();
    part(this.element, ".cell-result").hidden = true;
    this.editor.mark(undefined);
  }

  print(text: string, problem: boolean): void {
    this.#printed.append(Object.assign(cloneCode("printed"), { textContent: text, className: problem ? "problem" : "" }));
    this.#scroll();
  }

  /** Says how the run stands, by a message of the catalogue. */
  say(message: string, args?: Args): void {
    const status = part(this.element, ".cell-status");
    part(this.element, ".cell-result").hidden = false;
    status.classList.toggle("problem", !calm.has(message));
    this.words.say(status, message, args);
  }
}
