import { urlOf } from "../runtime/site";

export const frameUrl = urlOf(ASSETS.runner);

/** The frame that a cell runs in, not yet in the document. */
export function sandboxedFrame(): HTMLIFrameElement {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: frameUrl.href });
  frame.sandbox.add("allow-scripts");
  return frame;
}
