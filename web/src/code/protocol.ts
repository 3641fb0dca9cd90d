// What a page and the worker of a JavaScript cell say to each other. The worker
// runs a stranger's code, so the page trusts nothing that it says.

/** Of one run. Its commands and their replies fit in a share link's 50,000 entries. */
export const limits = { lines: 2000, characters: 200_000, commands: 20_000, megabytes: 16, connections: 32 };

export type ToCell = { kind: "run"; code: string } | { kind: "data"; socket: number; bytes: Uint8Array | undefined; closed: boolean };

export type FromCell =
  | { kind: "started" }
  | { kind: "print"; text: string; problem: boolean }
  | { kind: "write"; socket: number; commands: Uint8Array[][] }
  | { kind: "close"; socket: number }
  /** It has heard that many messages, and will do nothing more unless another comes. */
  | { kind: "idle"; heard: number }
  /** More commands are queued than it may send. */
  | { kind: "flood" }
  | { kind: "error"; text: string; line: number | undefined };

/** What is left of the limits on output. */
export class Allowance {
  #lines = limits.lines;
  #characters = limits.characters;

  get exceeded(): boolean {
    return this.#lines < 0 || this.#characters < 0;
  }

  /** Charges for a text, and returns as much of it as was allowed. */
  spend(text: string): string {
    const lines = text.slice(0, this.#characters).split("\n", this.#lines + 1);
    const allowed = lines.slice(0, this.#lines).join("\n");
    this.#lines -= lines.length;
    this.#characters -= text.length;
    return allowed;
  }
}
