// What `kvplay export` writes, under a sub-path of a host that knows nothing but files.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { button, log, run } from "./harness/console.js";
import { expect, test as base } from "./harness/index.js";
import { binary } from "./harness/server.js";
import { coursePage, play, pre, press } from "./harness/widget.js";

// Like many such hosts, it has never heard of .wasm.
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const test = base.extend({
  host: async ({}, use) => {
    const folder = await mkdtemp(join(tmpdir(), "kvplay-export-"));
    execFileSync(binary, ["export", join(folder, "my course/redis")]);
    const missing = [];
    const server = createServer(async (request, response) => {
      const name = decodeURIComponent(new URL(request.url, "http://host").pathname).replace(/\/$/, "/index.html");
      const body = await readFile(join(folder, name)).catch(() => void missing.push(name));
      response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use({ folder, missing, url: `http://127.0.0.1:${server.address().port}/my%20course/redis/` });
    server.closeAllConnections();
    server.close();
    await rm(folder, { recursive: true });
  },
});

test("the sandbox, the course and the widget work from plain files", async ({ page, host }) => {
  await page.goto(host.url);
  await run(page, "SET k v", "OK");
  await run(page, "EVAL \"return redis.call('GET', 'k')\" 0", '"v"');

  await page.getByRole("link", { name: "Course" }).click();
  await page.getByRole("link", { name: /Keys that expire/ }).click();
  const example = page.locator("kv-play").first();
  await press(example, "Run", ["OK", "(integer) 15", "(nil)", "(integer) -2"]);
  const [sandbox] = await Promise.all([page.waitForEvent("popup"), press(example, "Open in kvplay")]);
  await expect(log(sandbox)).toContainText("TTL weather:oslo");
  expect(sandbox.url()).toContain(host.url);

  const own = coursePage(play("", pre("INCR n")), '<script type="module" src="redis/embed.js"></script>');
  await writeFile(join(host.folder, "my course/index.html"), own);
  await page.goto(`${host.url}../`);
  await press(page.locator("kv-play"), "Run", ["(integer) 1"]);
  expect(host.missing).toEqual([]);
});

test("with no server to keep a session, Share says so, and a link carries it", async ({ page, browser, host }) => {
  await page.goto(host.url);
  await run(page, "SET k shared", "OK");
  await button(page, "Share").click();
  await button(page, "Create link").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("This site keeps no sessions");
  await button(page, "Use no server").click();
  const field = page.getByRole("textbox", { name: "Link" });
  await expect(field).toHaveValue(/#session=/);

  const reader = await browser.newPage();
  await reader.goto(await field.inputValue());
  await expect(log(reader)).toContainText("SET k shared");
  await run(reader, "GET k", '"shared"');
  await reader.close();
});
