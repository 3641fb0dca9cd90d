// After a reset, undo or branch: the offer to take it back, which stands until the next command.
import { part } from "../console/dom";
import type { Words } from "../console/words";
import type { Sandbox } from "../runtime/types";

/** Returns a function that makes the offer, with a message of the catalogue. */
export function revertToast(toast: HTMLElement, sandbox: Sandbox, words: Words, done: () => void): (message: string) => void {
  let length = 0;
  sandbox.subscribe(() => {
    if (!sandbox.state.revertible || sandbox.entries.length > length) toast.hidden = true;
  });
  part(toast, "button").addEventListener("click", () => {
    toast.hidden = true;
    void sandbox.revert();
    done();
  });
  return (message) => {
    length = sandbox.entries.length;
    words.say(part(toast, ".toast-text"), message);
    toast.hidden = !sandbox.state.revertible;
  };
}
