/** A built file. `urlOf` resolves `url`; `bytes` is its size before compression. */
interface Asset {
  readonly url: string;
  readonly bytes: number;
}

/** Filled in by the asset build. */
declare const ASSETS: { readonly core: Asset; readonly full: Asset; readonly cell: Asset; readonly runner: Asset };

/** True in the npm package, which has no site around it. */
declare const PACKAGED: boolean;
