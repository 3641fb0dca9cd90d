// A session outside the browser is gzipped, in a file, a request or a URL's fragment.
import type { Bytes } from "../runtime/protocol";

/** Local.Bytes and Shared.Bytes in engine/session. */
export const MAX_FILE = 512 << 20;
export const MAX_SHARED = 32 << 20;

export const FRAGMENT = "#session=";

/** Where a page that bundles the npm package says that a sandbox is, if it does. */
export const namedSandbox = (): string | undefined => document.querySelector<HTMLMetaElement>("meta[name=kvplay-sandbox]")?.content;

/** The root of the site. Every script is in the folder below it. */
export const root = PACKAGED ? new URL(namedSandbox() ?? "", document.baseURI) : new URL("../", import.meta.url);

async function collect(stream: ReadableStream): Promise<Bytes> {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export function pack(bytes: Bytes): Promise<Bytes> {
  return collect(new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip")));
}

/** Gives up as soon as the result passes `limit`, since a stranger's file can unpack to anything. */
export async function unpack(packed: Blob, limit: number): Promise<Bytes> {
  let size = 0;
  const bounded = new TransformStream<Bytes, Bytes>({
    transform(chunk, controller) {
      if ((size += chunk.length) > limit) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  try {
    return await collect(packed.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(bounded));
  } catch (cause) {
    const fault = size > limit ? `it unpacks to more than ${limit >> 20} MB` : "this is not a kvplay session, or it is cut short";
    throw new Error(fault, { cause });
  }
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

export function download(name: string, bytes: Bytes): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([bytes])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
