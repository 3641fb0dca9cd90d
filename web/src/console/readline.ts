// The editing keys of readline, on a native text field.

/** Names a key press, such as "Enter", "Ctrl-a" or "Alt-b". A letter is found by its place on a non-Latin layout. */
export function chord(event: KeyboardEvent): string {
  const modifiers = (event.ctrlKey ? "Ctrl-" : "") + (event.altKey ? "Alt-" : "") + (event.metaKey ? "Meta-" : "");
  const byPlace = modifiers !== "" && /^[^ -~]$/.test(event.key) && event.code.startsWith("Key");
  const key = byPlace ? event.code.slice(3) : event.key;
  return modifiers + (event.shiftKey ? "Shift-" : "") + (key.length === 1 ? key.toLowerCase() : key);
}

/** Finds a place in the text, given what stands before and after the caret, as a distance from the caret. */
type Motion = (before: string, after: string) => number;

const lengthOf = (pattern: RegExp, text: string): number => pattern.exec(text)?.[0].length ?? 0;
const backward = (pattern: RegExp): Motion => (before) => -lengthOf(pattern, before.slice(-1000));
const forward = (pattern: RegExp): Motion => (_, after) => lengthOf(pattern, after);

const lineStart: Motion = (before) => before.lastIndexOf("\n") + 1 - before.length;
const lineEnd = forward(/^.*/);
const charBack = backward(/.$/su);
const charOn = forward(/^./su);
const wordBack = backward(/[\p{L}\p{N}]*[^\p{L}\p{N}]*$/u);
const wordOn = forward(/^[^\p{L}\p{N}]*[\p{L}\p{N}]*/u);

const moves: Record<string, Motion> = {
  "Ctrl-a": lineStart,
  "Ctrl-e": lineEnd,
  "Ctrl-b": charBack,
  "Ctrl-f": charOn,
  "Alt-b": wordBack,
  "Alt-f": wordOn,
};

const deletions: Record<string, Motion> = { "Ctrl-h": charBack, "Ctrl-d": charOn };

/** Deletions that Ctrl-Y brings back. */
const kills: Record<string, Motion> = {
  "Ctrl-u": lineStart,
  "Ctrl-k": lineEnd,
  "Ctrl-w": backward(/\S*\s*$/),
  "Alt-Backspace": wordBack,
  "Alt-d": wordOn,
};

export class Readline {
  #killed = "";

  constructor(private readonly field: HTMLTextAreaElement) {}

  /** Carries out a chord, and reports whether it is one of readline's. */
  press(name: string): boolean {
    const { field } = this;
    const caret = field.selectionStart;
    if (name === "Ctrl-y") {
      field.setRangeText(this.#killed, caret, field.selectionEnd, "end");
      return true;
    }
    const motion = moves[name] ?? deletions[name] ?? kills[name];
    if (!motion) return false;
    const target = caret + motion(field.value.slice(0, caret), field.value.slice(caret));
    const [from, to] = [Math.min(caret, target), Math.max(caret, target)];
    if (name in kills && from < to) this.#killed = field.value.slice(from, to);
    if (name in moves) field.setSelectionRange(target, target);
    else field.setRangeText("", from, to, "end");
    return true;
  }
}
