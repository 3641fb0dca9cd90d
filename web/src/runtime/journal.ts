import type { Bytes } from "./protocol";

/** What one update adds to a journal. engine/console/journal.go says what the bytes mean. */
export interface Pieces {
  readonly log?: Bytes | undefined;
  readonly snapshot?: Bytes | undefined;
  readonly patch?: Bytes | undefined;
}

/** All that a new worker needs to bring a sandbox back. */
export class Journal {
  constructor(
    public log: Bytes[] = [],
    /** A snapshot, then the patches since. */
    public state: Bytes[] = [],
  ) {}

  /** Without `history`, the log before a snapshot is of no further use. */
  add({ log, snapshot, patch }: Pieces, history: boolean): void {
    if (log) this.log.push(log);
    if (patch) this.state.push(patch);
    if (snapshot) {
      this.state = [snapshot];
      if (!history) this.log = this.log.slice(-1);
    }
  }

  copy(): Journal {
    return new Journal([...this.log], [...this.state]);
  }
}
