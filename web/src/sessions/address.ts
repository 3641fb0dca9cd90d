// What the page's address can carry: a session, on the server or in its fragment, or commands.
import type { Bytes } from "../runtime/protocol";
import { MAX_SHARED, unpack } from "./packing";

const FRAGMENT = "#session=";
const COMMANDS = /^#(run|fill)=/;

export const inFragment = (): boolean => location.hash.startsWith(FRAGMENT) || COMMANDS.test(location.hash);

/** The commands of the address, if it has any, and whether they are to run or only to be put in the prompt. */
export function readCommands(): { text: string; run: boolean } | undefined {
  const [prefix, verb] = COMMANDS.exec(location.hash) ?? [];
  return prefix === undefined ? undefined : { text: decodeURIComponent(location.hash.slice(prefix.length)), run: verb === "run" };
}

export function toFragment(packed: Bytes): string {
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return FRAGMENT + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromFragment(hash: string): Blob {
  const binary = atob(hash.slice(FRAGMENT.length).replaceAll("-", "+").replaceAll("_", "/"));
  return new Blob([Uint8Array.from(binary, (char) => char.charCodeAt(0))]);
}

/** The session that this page was opened on: the one in its fragment, or else the server's. */
export async function readLink(): Promise<Bytes> {
  if (location.hash.startsWith(FRAGMENT)) return unpack(fromFragment(location.hash), MAX_SHARED);
  const response = await fetch(document.querySelector<HTMLLinkElement>("#saved-session")!.href);
  if (!response.ok) throw new Error(`the server gave status ${response.status}`);
  return unpack(await response.blob(), MAX_SHARED);
}
