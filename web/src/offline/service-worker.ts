// The service worker, which makes the sandbox work offline. docs/offline.md has the rules.
//
// Each release has a cache of its own. Its page goes in last, so a cache with a page is whole, and
// the page names every other file by a hash of its content, so releases can't mix. A new worker
// waits until the old one's tabs have closed, and only then are their files deleted.

/** Filled in by the asset build. Paths start at this script's folder; `script` is the one that the page loads. */
declare const RELEASE: { readonly name: string; readonly script: string; readonly files: readonly string[] };

export interface WorkerEvent extends Event {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

declare const registration: ServiceWorkerRegistration;
declare const clients: { claim(): Promise<void> };
declare function addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;

/** Milliseconds to wait for the server's page, when there is one in the cache. */
const PATIENCE = 2000;

const root = registration.scope;
/** An origin may hold several copies of kvplay, and other sites' caches. */
const prefix = `kvplay ${root} `;
const ownCache = prefix + RELEASE.name;

async function releases(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(prefix));
}

async function install(): Promise<void> {
  const page = await fetch(root, { cache: "no-cache" });
  if (!page.ok || !(await page.clone().text()).includes(RELEASE.script)) throw new Error("the server has another release's page");
  const cache = await caches.open(ownCache);
  await cache.addAll(RELEASE.files);
  await cache.put(root, page);
}

async function activate(): Promise<void> {
  await clients.claim();
  for (const name of await releases()) {
    if (name !== ownCache && !registration.installing && !registration.waiting) await caches.delete(name);
  }
}

/** Looks in the newest release first. */
async function cached(url: string): Promise<Response | undefined> {
  for (const cacheName of (await releases()).toReversed()) {
    const found = await caches.match(url, { cacheName, ignoreVary: true });
    if (found) return found;
  }
  return undefined;
}

/** The server's page comes first, so that an upgrade shows at once and an old engine does not meet a newer session. */
async function sandboxPage(request: Request): Promise<Response> {
  const fresh = fetch(request);
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE));
  const response = await Promise.race([fresh.catch(() => undefined), late]);
  return response && response.status < 500 ? response : ((await cached(root)) ?? fresh);
}

async function hashedFile(request: Request): Promise<Response> {
  return (await cached(request.url).catch(() => undefined)) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const [address = ""] = request.url.split(/[?#]/);
  if (request.method !== "GET") return;
  if (address.startsWith(`${root}assets/`)) event.respondWith(hashedFile(request));
  else if (request.mode === "navigate" && [root, `${root}index.html`].includes(address)) event.respondWith(sandboxPage(request));
});
