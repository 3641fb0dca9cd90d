// A list of any length that keeps only the rows in view in the document. The frame
// (.scroller) holds an empty box as tall as all the rows would be, and the few real rows
// are moved to wherever it has been scrolled.
import { part } from "./dom";

/** Browsers cap an element's height, Firefox at 17 million pixels. Past this, scrolling is scaled. */
const maxHeight = 8_000_000;
const spareRows = 8;

export class Scroller {
  readonly #extent: HTMLElement;
  readonly #rows: HTMLElement;
  #total = 0;
  #first = 0;
  #rowHeight = 24;

  /** moved is called when other rows are needed: it should read wanted() and call show(). */
  constructor(
    private readonly frame: HTMLElement,
    private readonly moved: () => void,
  ) {
    this.#extent = part(frame, ".scroller-extent");
    this.#rows = part(frame, ".scroller-rows");
    frame.addEventListener("scroll", moved, { passive: true });
    new ResizeObserver(() => {
      if (frame.clientHeight > 0) moved();
    }).observe(frame);
  }

  /** The rows that should be in the document now. */
  wanted(): { first: number; count: number } {
    return {
      first: Math.max(0, Math.floor(this.#top() / this.#rowHeight) - spareRows),
      count: Math.ceil(this.frame.clientHeight / this.#rowHeight) + 2 * spareRows,
    };
  }

  /** Shows rows, all of one height, which start at position first among total. */
  show(first: number, rows: readonly HTMLElement[], total: number): void {
    this.#rows.replaceChildren(...rows);
    this.#first = first;
    this.#total = total;
    const measured = rows[0]?.getBoundingClientRect().height ?? 0;
    const resized = measured > 0 && Math.abs(measured - this.#rowHeight) > 0.5;
    if (resized) this.#rowHeight = measured;
    this.#place();
    if (resized) this.moved();
  }

  /** Scrolls just far enough to bring a row into view. */
  reveal(position: number): void {
    const rowTop = position * this.#rowHeight;
    const top = Math.max(Math.min(this.#top(), rowTop), rowTop + this.#rowHeight - this.frame.clientHeight);
    this.frame.scrollTop = top / this.#scale();
  }

  #place(): void {
    this.#extent.style.height = `${Math.min(this.#total * this.#rowHeight, maxHeight)}px`;
    this.#rows.style.top = `${this.frame.scrollTop - this.#top() + this.#first * this.#rowHeight}px`;
  }

  /** How far down the whole list the view starts, in pixels. */
  #top(): number {
    return this.frame.scrollTop * this.#scale();
  }

  #scale(): number {
    const view = this.frame.clientHeight;
    return Math.max(1, (this.#total * this.#rowHeight - view) / (maxHeight - view));
  }
}
