// Nothing is shown before it is saved, so whatever has been shown outlives a crash of the tab.

/** Saving and drawing take far longer than a command, so those of a cell or a long paste are gathered for this many milliseconds. */
const GATHERING = 100;

export class Gate {
  #waiting: (() => void)[] = [];
  #saving = false;
  #gathering: number | undefined;

  /** `save` gives nothing when there is no write to wait for. `passed` is called after each batch. */
  constructor(
    private readonly save: () => Promise<void> | undefined,
    private readonly passed: () => void,
  ) {}

  get isEmpty(): boolean {
    return this.#waiting.length === 0 && !this.#saving;
  }

  get isGathering(): boolean {
    return this.#gathering !== undefined;
  }

  /** `show` is called in its turn, once a later `pass` has saved all that came before it. */
  add(show: () => void): void {
    this.#waiting.push(show);
  }

  pass(): void {
    if (this.#saving || this.isGathering || this.#waiting.length === 0) return;
    const batch = this.#waiting.splice(0);
    const finish = (): void => {
      this.#saving = false;
      for (const show of batch) show();
      this.passed();
      this.pass();
    };
    const saved = this.save();
    this.#saving = true;
    if (saved) void saved.then(finish);
    else finish();
  }

  gather(): void {
    this.#gathering ??= setTimeout(() => this.release(), GATHERING);
  }

  /** Ends any gathering. */
  release(): void {
    if (!this.isGathering) return;
    clearTimeout(this.#gathering);
    this.#gathering = undefined;
    this.pass();
    this.passed();
  }
}
