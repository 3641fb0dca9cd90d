// What the first reply costs to download, and how soon it comes on a phone's connection.
import { readFileSync, statSync } from "node:fs";
import { kb, medians, ms, table } from "./report.js";

const dist = new URL("../dist/", import.meta.url);
const phone = { offline: false, latency: 60, downloadThroughput: 9e6 / 8, uploadThroughput: 9e6 / 8 };

function sizes() {
  const manifest = JSON.parse(readFileSync(new URL("manifest.json", dist), "utf8"));
  const filesOf = (name) => (manifest[name] ? [manifest[name].Path, ...(manifest[name].Imports ?? [])] : [name]);
  const total = (names, suffix) => names.flatMap(filesOf).reduce((sum, path) => sum + statSync(new URL(`files/${path}${suffix}`, dist)).size, 0);
  const page = ["index.html", "sandbox.css", "sandbox.js"];
  const groups = {
    "page, style and scripts": page,
    "core engine": ["core.wasm"],
    "all that the first reply needs": [...page, "core.wasm"],
    "classic engine": ["classic.wasm"],
    "full engine": ["full.wasm"],
    "/kvplay.js": ["kvplay.js"],
  };
  const rows = Object.entries(groups).map(([name, names]) => [name, kb(total(names, ".br")), kb(total(names, ""))]);
  table("Download sizes", [["files", "brotli", "unpacked"], ...rows]);
}

/**
 * Runs in the page from its start: enters PING as soon as the prompt takes input, and notes when each is on screen.
 * The console draws in a frame's callback, so the reply is looked for just after that frame.
 */
function visit() {
  globalThis.timings = new Promise((resolve) => {
    let prompt;
    const check = () => {
      const field = document.querySelector("kv-console:defined textarea");
      if (field && !prompt) {
        prompt = performance.now();
        field.value = `PING ${performance.timeOrigin}`;
        field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true }));
      }
      setTimeout(afterFrame);
    };
    const afterFrame = () => {
      const replied = [...document.querySelectorAll(".output")].at(-1)?.textContent === `"${performance.timeOrigin}"`;
      if (replied) resolve({ prompt, reply: performance.now() });
      else requestAnimationFrame(check);
    };
    requestAnimationFrame(check);
  });
}

export async function loading({ withPage, runs }) {
  sizes();
  const times = await medians(runs, () => withPage(async (page) => {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", phone);
    await page.addInitScript(visit);
    const load = () => page.goto("/", { waitUntil: "commit" }).then(() => page.evaluate(() => timings));
    const cold = await load();
    await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
    const warm = await load();
    return { coldPrompt: cold.prompt, coldReply: cold.reply, warmPrompt: warm.prompt, warmReply: warm.reply };
  }, "allow"));
  table("Loading at 9 Mbit/s with a 60 ms round trip", [
    ["from the start of navigation", "cold", "warm"],
    ["the prompt takes commands", ms(times.coldPrompt), ms(times.warmPrompt)],
    ["the first reply", ms(times.coldReply), ms(times.warmReply)],
  ]);
}
