/** A built file. `urlOf` resolves `url`; `bytes` is its size before compression. */
interface Asset {
  readonly url: string;
  readonly bytes: number;
}

/** Filled in by the asset build. The worker's own bundle sees only the two engines. */
declare const ASSETS: { readonly core: Asset; readonly full: Asset; readonly worker: Asset; readonly cell: Asset; readonly runner: Asset };

/** True in the npm package, which has no site around it. */
declare const PACKAGED: boolean;
