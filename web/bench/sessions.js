// The sandbox page: sharing and opening sessions, and how it responds with a lot in it.
import { randomBytes } from "node:crypto";
import { button, open, outputs, prompt } from "../tests/harness/console.js";
import { kb, median, medians, ms, table, timed } from "./report.js";

/** Runs in the page from its start. It notes when the worker first answers, and when it has opened a session. */
function watch() {
  Object.assign(globalThis, { longestTask: 0, onStatus: undefined });
  new PerformanceObserver((list) => (longestTask = Math.max(longestTask, ...list.getEntries().map(({ duration }) => duration))))
    .observe({ type: "longtask" });
  globalThis.Worker = class extends Worker {
    constructor(url) {
      super(url);
      globalThis.workerStarted = performance.now();
      this.addEventListener("message", ({ data }) => {
        globalThis.opened ??= performance.now() - workerStarted;
        onStatus?.(new TextDecoder().decode(data.parts.at(-1)));
      });
    }
  };
}

/** Runs in the page: enters text and an ECHO, and gives the time until the frame that shows its reply. */
function enter(text) {
  const [field, word] = [document.querySelector("textarea"), String(Math.random())];
  field.value += `${text}${text && "\n"}ECHO ${word}`;
  const start = performance.now();
  field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true }));
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (document.querySelector(".entries").lastElementChild?.textContent !== `"${word}"`) return;
      observer.disconnect();
      resolve(performance.now() - start);
    });
    observer.observe(document.querySelector(".entries"), { childList: true });
  });
}

/** Runs in the page: moves the timeline, and gives the time until the worker has the data of that moment. */
function jump(fraction) {
  const slider = document.querySelector("input[type=range]");
  const start = performance.now();
  slider.value = Math.round(slider.max * fraction);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  return new Promise((resolve) => (globalThis.onStatus = (status) => status.includes('"viewing"') && resolve(performance.now() - start)));
}

/** Runs in the page: pastes text into the prompt, and gives the time that the page takes over it, layout included. */
function paste(text) {
  const field = document.querySelector("textarea");
  const start = performance.now();
  if (field.dispatchEvent(new InputEvent("beforeinput", { inputType: "insertFromPaste", data: text, cancelable: true }))) field.value = text;
  void field.scrollHeight;
  return performance.now() - start;
}

/** Runs in the page: enters a command, and gives the time until the frame that shows its long reply. */
function enterLong(command) {
  const field = document.querySelector("textarea");
  field.value = command;
  const start = performance.now();
  field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true }));
  return new Promise((resolve) => {
    const observer = new MutationObserver((changes) => {
      if (!changes.some(({ addedNodes }) => [...addedNodes].some((node) => node.querySelector(".long-start")))) return;
      observer.disconnect();
      resolve(performance.now() - start);
    });
    observer.observe(document.querySelector(".entries"), { childList: true });
  });
}

async function begin(page, text) {
  await page.addInitScript(watch);
  await page.goto("/");
  await page.evaluate(enter, "COMMAND COUNT"); // brings the full engine
  return page.evaluate(enter, text);
}

async function opening(page, url) {
  await page.goto(url);
  return (await page.waitForFunction(() => globalThis.opened)).jsonValue();
}

async function shareAndOpen(page, text) {
  await begin(page, text);
  const preview = await timed(() => open(page, "Share").then(() => page.locator(".preview").waitFor()));
  const sending = page.waitForResponse("**/api/sessions");
  await button(page, "Create link").click();
  const saved = await sending;
  await saved.finished();
  const url = await prompt(page, "Link").inputValue();
  const bytes = (await (await page.request.get(url.replace("/s/", "/api/sessions/"))).body()).length;
  const html = await timed(async () => (await page.request.get(url)).body());
  return { bytes, preview, save: saved.request().timing().responseEnd, html, autosave: await opening(page, "/"), link: await opening(page, url) };
}

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

async function respond(page, keys, commands) {
  await begin(page, `DEBUG POPULATE ${keys} vz:sinov`);
  const pasting = await page.evaluate(paste, lines(commands, (i) => (i % 2 ? `HSET user:${i % 500} visits ${i}` : `INCR page:${i % 100}`)));
  const running = await page.evaluate(enter, "");
  await open(page, "Keys");
  await page.getByRole("treeitem").first().waitFor();
  await page.evaluate(() => void (longestTask = 0));
  const replies = [];
  for (let i = 0; i < 21; i++) replies.push(await page.evaluate(enter, `SET typed:${i} 1`));
  const task = await page.evaluate(() => longestTask);
  await open(page, "Keys");
  await open(page, "Time");
  await page.getByRole("slider").waitFor();
  const [firstJump, ...jumps] = [await page.evaluate(jump, 0.9), await page.evaluate(jump, 0.2), await page.evaluate(jump, 0.7), await page.evaluate(jump, 0.6)];
  return { pasting, running, reply: median(replies), task, firstJump, jump: median(jumps) };
}

async function largeValues(page, size) {
  await begin(page, `DEBUG POPULATE ${size} vz:sinov\nCONFIG SET slowlog-log-slower-than 100\nSLOWLOG RESET`);
  const keys = await page.evaluate(enterLong, "KEYS *");
  await page.evaluate(enter, `EVAL "for _, e in ipairs(redis.call('SLOWLOG', 'GET')) do if e[4][1] == 'KEYS' then return e[3] end end" 0`);
  const keysAlone = Number(/\d+/.exec(await outputs(page).nth(-2).textContent())) / 1000;
  await page.evaluate(enter, `EVAL "for i = 1, ${size} do redis.call('RPUSH', 'list', 'job:' .. i) end" 0`);
  const pushes = [];
  for (let i = 0; i < 11; i++) pushes.push(await page.evaluate(enter, `LPUSH list ${i}`));
  return { keys, keysAlone, push: median(pushes) };
}

export async function sessions({ withPage, short, runs }) {
  const keys = short ? 2000 : 200_000;
  const cases = {
    "20 commands": lines(20, (i) => `SET key:${i} value:${i} EX 600`),
    [`${keys.toLocaleString("en")} keys, after KEYS`]: `DEBUG POPULATE ${keys} vz:sinov\nKEYS *`,
    "random values, near 1 MiB": lines(short ? 20 : 560, (i) => `SET key:${i} ${randomBytes(500).toString("hex")}`),
  };
  const rows = [["session", "as sent", "Share's preview", "POST", "its page", "open the link", "open the autosave"]];
  for (const [name, text] of Object.entries(cases)) {
    const t = await medians(runs, () => withPage((page) => shareAndOpen(page, text)));
    rows.push([name, kb(t.bytes), ...[t.preview, t.save, t.html, t.link, t.autosave].map(ms)]);
  }
  table("Sessions, on loopback; opening is timed from the start of the worker", rows);

  const large = await medians(runs, () => withPage((page) => largeValues(page, keys)));
  table(`From Enter to the reply's frame, with ${keys.toLocaleString("en")} keys or elements`, [
    ["KEYS *", "of which the command, by SLOWLOG", "LPUSH onto one list, saved"],
    [large.keys, large.keysAlone, large.push].map(ms),
  ]);

  const commands = short ? 200 : 10_000;
  const few = await medians(runs, () => withPage((page) => respond(page, 10, commands)));
  const many = await medians(runs, () => withPage((page) => respond(page, keys, commands)));
  const labels = {
    pasting: "pasting them into the prompt", running: "running them",
    reply: "Enter to the reply's frame, key tree open", task: "longest task meanwhile (0: none over 50 ms)",
    firstJump: "first timeline jump", jump: "later jumps",
  };
  table(`The page after ${commands.toLocaleString("en")} commands`, [
    ["", "few keys", `${keys.toLocaleString("en")} keys`],
    ...Object.entries(labels).map(([name, label]) => [label, ms(few[name]), ms(many[name])]),
  ]);
}
