// A reply too long to lay out. It stays one string: its first lines are shown, and
// unfolding it scrolls a window over the rest.
import { clone, part } from "./dom";
import { Scroller } from "./scroller";
import type { Words } from "./words";

const maxLines = 200;
const maxLength = 20_000;
const previewLines = 12;
/** A longer line goes on in the next row. */
const rowLength = 500;

export function isLong(text: string): boolean {
  return text.length > maxLength || text.split("\n", maxLines + 1).length > maxLines;
}

/** Finds where each row starts, with the end of the text last, and counts the lines. */
function measure(text: string): { starts: number[]; lines: number } {
  const starts = [];
  let lines = 0;
  for (let at = 0; at < text.length; lines++) {
    const end = text.indexOf("\n", at) + 1 || text.length;
    for (; at < end; at += rowLength) starts.push(at);
    at = end;
  }
  starts.push(text.length);
  return { starts, lines };
}

export function longReply(text: string, words: Words): HTMLElement {
  const element = words.translate(clone("long-reply"));
  const [start, all, fold] = [part(element, ".long-start"), part(element, ".long-all"), part(element, ".fold")];
  const { starts, lines } = measure(text);
  start.textContent = `${text.slice(0, Math.min(starts[previewLines] ?? rowLength, 2 * rowLength)).trimEnd()}\n…`;

  const scroller: Scroller = new Scroller(all, () => {
    const { first, count } = scroller.wanted();
    const rows = starts.slice(first, Math.min(first + count, starts.length - 1)).map((at, i) => {
      return Object.assign(clone("long-line"), { textContent: text.slice(at, starts[first + i + 1]).replace("\n", "") });
    });
    scroller.show(first, rows, starts.length - 1);
  });

  const setOpen = (open: boolean): void => {
    start.hidden = open;
    all.hidden = !open;
    fold.ariaExpanded = String(open);
    if (open) words.say(fold, "console.fold");
    else words.say(fold, "console.unfold", { n: lines });
  };
  setOpen(false);
  fold.addEventListener("click", () => {
    setOpen(!start.hidden);
  });
  copyButton(part(element, ".copy"), () => text, words);
  return element;
}

/** Makes a button copy text, and say how that went. */
export function copyButton(button: HTMLElement, text: () => string, words: Words): void {
  const rest = (): void => {
    words.say(button, "console.copy");
  };
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      words.say(button, "console.copied");
    } catch {
      words.say(button, "console.copyFailed");
    }
    setTimeout(rest, 2000);
  };
  rest();
  button.addEventListener("click", () => void copy());
}
