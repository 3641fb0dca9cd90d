// The lines entered at a prompt, and a place among them for the arrow keys and for search.

export const capacity = 1000;

export class History {
  readonly #lines: string[] = [];
  /** Which line is shown. One past the last is the line being written. */
  #place = 0;
  #draft = "";

  /** Makes a line the newest. Each line is kept once. */
  add(line: string): void {
    const known = this.#lines.indexOf(line);
    const writing = this.#place === this.#lines.length;
    if (known >= 0) this.#lines.splice(known, 1);
    this.#lines.push(line);
    if (this.#lines.length > capacity) this.#lines.shift();
    if (writing) this.rewind();
  }

  /** Goes back to the line being written. */
  rewind(): void {
    this.#place = this.#lines.length;
  }

  /** Steps to an older (-1) or newer (1) line, if there is one. The unfinished line is kept. */
  step(direction: -1 | 1, current: string): string | undefined {
    const place = this.#place + direction;
    if (place < 0 || place > this.#lines.length) return undefined;
    return this.#moveTo(place, current);
  }

  /** Moves to the newest line that holds query, starting at the one shown or, with older, before it. */
  search(query: string, older: boolean, current: string): string | undefined {
    const needle = query.toLowerCase();
    const from = older ? this.#place - 1 : this.#place;
    const place = this.#lines.findLastIndex((line, i) => i <= from && line.toLowerCase().includes(needle));
    return place < 0 ? undefined : this.#moveTo(place, current);
  }

  #moveTo(place: number, current: string): string {
    if (this.#place === this.#lines.length) this.#draft = current;
    this.#place = place;
    return this.#lines[place] ?? this.#draft;
  }
}
