// What the Share and Sessions dialogs have in common.
import html from "fragments:sessions";
import { fragments, part } from "../console/dom";
import type { Args, Words } from "../console/words";
import { reason } from "../runtime/protocol";
import { root } from "../runtime/site";
import type { Link, Store } from "./store";

export const clone = fragments(html);

/** A failure that has its own text in the message catalogue. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly args: Args = {},
  ) {
    super(message);
  }
}

/** A modal dialog that is made afresh each time, and removed when it closes. */
export class Dialog {
  readonly element: HTMLDialogElement;

  constructor(
    id: string,
    readonly words: Words,
  ) {
    document.querySelector("dialog.sheet")?.remove();
    this.element = words.translate(clone(id)) as HTMLDialogElement;
    this.element.addEventListener("close", () => this.element.remove());
    this.part(".close").addEventListener("click", () => this.element.close());
    document.body.append(this.element);
    this.element.showModal();
  }

  part<T extends Element = HTMLElement>(selector: string): NoInfer<T> {
    return part<T>(this.element, selector);
  }

  /** Runs an action, and shows what goes wrong with it. */
  async attend(action: () => Promise<unknown>): Promise<void> {
    const problem = this.part(".problem");
    this.words.unsay(problem);
    try {
      await action();
    } catch (error) {
      if (error instanceof Problem) this.words.say(problem, error.message, error.args);
      else this.words.say(problem, "sessions.failed", { reason: reason(error) });
    }
  }

  /** Makes a button run an action, once at a time. It is not disabled meanwhile, which would cost it the focus. */
  on(button: Element, action: () => Promise<unknown>): void {
    button.addEventListener("click", () => {
      if (button.ariaDisabled === "true") return;
      button.ariaDisabled = "true";
      void this.attend(action).then(() => (button.ariaDisabled = null));
    });
  }

  /** As `on`, but the button first asks to be pressed again. */
  onConfirmed(button: HTMLElement, action: () => Promise<unknown>): void {
    const label = part(button, "span");
    const resting = label.dataset["say"] ?? "";
    const arm = (armed: boolean): void => {
      button.classList.toggle("danger", armed);
      this.words.say(label, armed ? "sessions.confirm" : resting);
    };
    button.addEventListener("blur", () => arm(false));
    this.on(button, async () => (button.classList.contains("danger") ? action() : arm(true)));
  }
}

/** Sends a request about links. It throws unless the answer is a success or has a status that is `expected`. */
export async function askServer(path: string, token: string, init: RequestInit, expected?: number): Promise<Response> {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(new URL(path, root), { ...init, headers, signal: AbortSignal.timeout(60_000) }).catch(() => undefined);
  if (response && (response.ok || response.status === expected)) return response;
  if (response?.status === 429) throw new Problem("sessions.rateLimited", { n: Number(response.headers.get("retry-after")) || 60 });
  if (response?.status === 413) throw new Problem("sessions.tooLarge");
  if (response && [404, 405, 501].includes(response.status)) throw new Problem("sessions.noServer");
  if (response?.status === 507) throw new Problem("sessions.serverFull");
  if (response?.status === 400 || response?.status === 403) throw new Error(((await response.json()) as { message: string }).message);
  throw new Problem("sessions.unavailable");
}

export async function deleteLink(link: Link, store: Store | undefined): Promise<void> {
  await askServer(`api/sessions/${link.id}`, link.token, { method: "DELETE" }, 404);
  await store?.write(({ links }) => links.delete(link.id));
}
