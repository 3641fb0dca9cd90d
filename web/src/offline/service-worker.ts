// The service worker, which makes the sandbox start at once and work offline. docs/offline.md has the rules.
//
// Each release has a cache of its own for its files. There is one page, that of the release which was last
// downloaded whole, and it names every other file by a hash of its content, so releases can't mix. A new
// worker waits until the old one's tabs have closed, and only then are their files deleted.

/** Filled in by the asset build. Paths start at this script's folder; `script` is the one that the page loads. */
declare const RELEASE: { readonly name: string; readonly script: string; readonly files: readonly string[] };

export interface WorkerEvent extends Event {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

declare const registration: ServiceWorkerRegistration;
declare const clients: { claim(): Promise<void> };
declare function addEventListener(type: "install" | "activate" | "message" | "fetch", listener: (event: WorkerEvent) => void): void;

/** Milliseconds to wait for the server's page, when the one in the cache is outdated. */
const PATIENCE = 2000;

const root = registration.scope;
/** An origin may hold several copies of kvplay, and other sites' caches. */
const prefix = `kvplay ${root} `;
const ownCache = prefix + RELEASE.name;
const pageCache = `${prefix}page`;
/** It is in `pageCache` while the server is known to have another page. */
const OUTDATED = `${root}outdated`;

/** Looks in one cache, or in all. Storage that fails holds nothing. */
function cached(url: string, where?: { cacheName: string }): Promise<Response | undefined> {
  return caches.match(url, { ...where, ignoreVary: true }).catch(() => undefined);
}

const serverPage = (): Promise<Response> => fetch(root, { cache: "no-cache", redirect: "manual" });

async function install(): Promise<void> {
  const page = await serverPage();
  if (!page.ok || !(await page.clone().text()).includes(RELEASE.script)) throw new Error("the server has another release's page");
  await (await caches.open(ownCache)).addAll(RELEASE.files);
  const pages = await caches.open(pageCache);
  await pages.put(root, page);
  await pages.delete(OUTDATED);
}

async function activate(): Promise<void> {
  await clients.claim();
  for (const name of await caches.keys()) {
    const isOld = name.startsWith(prefix) && name !== ownCache && name !== pageCache;
    if (isOld && !registration.installing && !registration.waiting) await caches.delete(name);
  }
}

/** The address may also have passed to another site or behind a login, and then no new worker will come. */
async function compareWithServer(): Promise<void> {
  const fresh = await serverPage().catch(() => undefined);
  if (!fresh || fresh.status >= 500) return;
  const pages = await caches.open(pageCache);
  const same = (await fresh.text()) === (await (await pages.match(root, { ignoreVary: true }))?.text());
  await (same ? pages.delete(OUTDATED) : pages.put(OUTDATED, new Response()));
}

async function sandboxPage(request: Request): Promise<Response> {
  const [page, outdated] = await Promise.all([root, OUTDATED].map((url) => cached(url, { cacheName: pageCache })));
  if (!page) return fetch(request);
  if (!outdated) return page;
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE, page));
  const fresh = await Promise.race([fetch(request).catch(() => page), late]);
  return fresh.status < 500 ? fresh : page;
}

async function hashedFile(request: Request): Promise<Response> {
  return (await cached(request.url)) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("message", (event) => event.waitUntil(compareWithServer()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const [address = ""] = request.url.split(/[?#]/);
  if (request.method !== "GET") return;
  if (address.startsWith(`${root}assets/`)) event.respondWith(hashedFile(request));
  else if (request.mode === "navigate" && [root, `${root}index.html`].includes(address)) event.respondWith(sandboxPage(request));
});
