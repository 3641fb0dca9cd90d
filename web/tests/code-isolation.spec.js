// What a cell's code can't reach, wherever kvplay is served from. Every address here is a server of the test's own.
import { createServer } from "node:http";
import { openPane, runCode } from "./harness/cell.js";
import { button, open, prompt, run } from "./harness/console.js";
import { expect } from "./harness/index.js";
import { builtFile, serve } from "./harness/static-host.js";
import { test as base, play, pre } from "./harness/widget.js";

const test = base.extend({
  /** A server that welcomes any request, and counts connections. */
  witness: async ({}, use) => {
    const witness = { connections: 0 };
    const server = createServer((_, response) => {
      response.writeHead(200, { "access-control-allow-origin": "*", "content-type": "text/javascript" }).end();
    });
    server.on("connection", () => witness.connections++);
    await serve(server, (url) => use(Object.assign(witness, { url })));
  },
});

/** Code that tries each way out, and prints the names of those that worked. */
const probe = (url) => `const url = ${JSON.stringify(url)};
const outcome = (target, good) => new Promise((resolve, reject) => { target["on" + good] = resolve; target.onerror = reject; });
const blob = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
const ways = {
  control: () => redis.ping(),
  page: () => (globalThis.document ?? globalThis.parent ?? globalThis.top).toString(),
  cookies: () => cookieStore.getAll(),
  localStorage: () => localStorage.length,
  indexedDB: () => outcome(indexedDB.open("kvplay"), "success"),
  caches: () => caches.keys(),
  files: () => navigator.storage.getDirectory(),
  fetch: () => fetch(url, { mode: "no-cors" }),
  xhr: () => { const request = new XMLHttpRequest(); request.open("GET", url); request.send(); return outcome(request, "load"); },
  webSocket: () => outcome(new WebSocket(url.replace("http", "ws")), "open"),
  eventSource: () => outcome(new EventSource(url), "open"),
  import: () => import(url),
  importScripts: () => importScripts(url),
  font: () => new FontFace("f", "url(" + url + ")").load(),
  webRTC: () => new RTCPeerConnection(),
  worker: () => outcome(new Worker(url), "message"),
  innerWorker: () => outcome(new Worker(blob("fetch('" + url + "').then(() => postMessage(1), reportError)")), "message").catch((event) => {
    event.preventDefault();
    throw event;
  }),
};
new BroadcastChannel("page").postMessage("hello");
console.log(origin);
for (const [name, way] of Object.entries(ways)) {
  try { await way(); console.log(name); } catch {}
}
const { createClient } = await import("redis");
console.log(await (await createClient({ url: url.replace("http", "redis") }).connect()).ping());`;

async function expectSealed(page, scope, witness, problems) {
  await page.evaluate(() => {
    document.cookie = "secret=1";
    localStorage.secret = "1";
    globalThis.heard = [];
    for (const target of [globalThis, new BroadcastChannel("page")]) target.addEventListener("message", ({ data }) => globalThis.heard.push(data));
  });
  expect(await runCode(scope, probe(witness.url))).toEqual(["null", "control", "PONG"]);
  expect(await page.evaluate(() => globalThis.heard)).toEqual([]);
  expect(witness.connections).toBe(0);
  problems.splice(0, Infinity, ...problems.filter((problem) => !problem.includes(witness.url.slice("http".length))));
}

test("on the server, code reaches no page, cookie, saved session, deletion token or network", async ({ page, witness, problems, request }) => {
  await page.goto("/");
  await run(page, "SET a 1", "OK");
  await open(page, "Share");
  await button(page, "Create link").click();
  await expect(prompt(page, "Link")).toHaveValue(/^http/);
  await page.keyboard.press("Escape");
  // Sessions and tokens are in the database that the probe tries to open.
  expect(await page.evaluate(() => indexedDB.databases())).toContainEqual(expect.objectContaining({ name: "kvplay" }));
  await expectSealed(page, await openPane(page), witness, problems);

  const policy = (await request.get("/")).headers()["content-security-policy"];
  expect(policy).toContain("script-src 'self' 'wasm-unsafe-eval';");
  await request.get(witness.url);
  expect(witness.connections).toBe(1);
});

test("nor does it on a static host that sends no policy", async ({ page, staticHost, witness, problems }) => {
  await page.goto(staticHost.url);
  await expectSealed(page, await openPane(page), witness, problems);
});

test("nor in a widget on another site", async ({ page, course, witness, problems }) => {
  const [widget] = await course(play('type="js"', pre("1")));
  await button(widget, "Edit").click();
  await expect(widget.locator(".cm-editor")).toBeVisible();
  await expectSealed(page, widget, witness, problems);
});

test("the frame runs nothing unless it is sandboxed", async ({ page, staticHost, otherOrigin }) => {
  const frame = staticHost.url + JSON.parse(await builtFile("../manifest.json"))["runner.html"].Path;
  await page.goto(otherOrigin(`<iframe src="${frame}"></iframe><iframe src="${frame}" sandbox="allow-scripts"></iframe>`));
  await page.evaluate(() => {
    globalThis.origins = [];
    for (const { contentWindow } of document.querySelectorAll("iframe")) {
      const { port1, port2 } = new MessageChannel();
      port1.addEventListener("message", ({ data }) => globalThis.origins.push(data));
      port1.start();
      contentWindow.postMessage("onmessage = ({ ports }) => ports[0].postMessage(origin)", "*", [port2]);
    }
  });
  await expect.poll(() => page.evaluate(() => globalThis.origins)).toContain("null");
  await page.waitForTimeout(500);
  expect(await page.evaluate(() => globalThis.origins)).toEqual(["null"]);
});
