import { readFileSync } from "node:fs";
import { button, enter, log, open, outputs, pauseClock, prompt, run } from "./harness/console.js";
import { expect, expectAccessible, test } from "./harness/index.js";

const lessons = new URL("../../engine/testdata/lessons.txt", import.meta.url);

/** Holds back some requests until the function that it returns is called. */
async function hold(context, pattern, finish) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await context.route(pattern, (route) => held.then(() => finish(route)));
  return release;
}

test("every command of the lessons gives Redis's reply when typed", async ({ page }) => {
  test.slow();
  const steps = readFileSync(lessons, "utf8").replace(/^#.*\n/gm, "").split(/^> /m).slice(1);
  expect(steps.length).toBeGreaterThan(100);
  await page.goto("/");
  await open(page, "Settings");
  await page.getByRole("checkbox", { name: "as bytes" }).check();
  await pauseClock(page);
  for (const step of steps) {
    const [line, ...reply] = step.trimEnd().split("\n");
    // On a paused clock, a wait times out only when the clock is moved.
    const timesOut = /^brpop/i.test(line) && reply[0] === "(nil)";
    await run(page, timesOut ? `${line}\n:wait 1s` : line, reply.join("\n"));
  }
});

test("a first visit offers things to try, and no panel", async ({ page }) => {
  await page.goto("/");
  await expect(prompt(page)).toBeFocused();
  await expect(page.getByRole("tree")).toHaveCount(0);
  await expectAccessible(page);
  await page.getByRole("button", { name: "A key that expires" }).click();
  await expect(outputs(page)).toHaveText(["OK", '"ann"', "(integer) 60"]);
  await expect(page.getByRole("group", { name: "Things to try" })).toBeHidden();
});

test("lines entered before the engine arrives wait, through a failed download", async ({ page, context }) => {
  const fail = await hold(context, "**/*.wasm", (route) => route.abort());
  await page.goto("/");
  await enter(page, "SET a 1");
  await enter(page, "INCR a");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(log(page)).toContainText(/SET a 1.*INCR a/);

  fail();
  await expect(page.getByRole("alert")).toContainText("could not be downloaded");
  await expectAccessible(page);
  await context.unroute("**/*.wasm");
  await button(page, "Try again").click();
  await expect(outputs(page)).toHaveText(["OK", "(integer) 2"]);
});

test("a line entered before the page's script arrives is run", async ({ page, context }) => {
  const release = await hold(context, "**/sandbox-*.js", (route) => route.continue());
  await page.goto("/", { waitUntil: "commit" });
  await prompt(page).pressSequentially("INCR n\nGET");
  release();
  await expect(outputs(page)).toHaveText(["(integer) 1"]);
  await expect(prompt(page)).toHaveValue("GET");
});

test("a line not yet entered is still there after a reload, and has not run", async ({ page }) => {
  await page.goto("/");
  await prompt(page).fill("INCR n\nINCR n");
  await page.reload();
  await expect(prompt(page)).toHaveValue("INCR n\nINCR n");
  await prompt(page).press("Enter");
  await expect(outputs(page)).toHaveText(["(integer) 1", "(integer) 2"]);
  await page.reload();
  await expect(outputs(page)).toHaveCount(2);
  await expect(prompt(page)).toHaveValue("");
});

test("a paste runs its commands in order, and nothing else", async ({ page }) => {
  await page.goto("/");
  await prompt(page).fill("\uFEFF# note\r\n127.0.0.1:6379> SET a 1\r\nOK\r\n\r\n127.0.0.1:6379> INCR a\r\n(integer) 7\r\n");
  await button(page, "Run").click();
  await expect(outputs(page)).toHaveText(["# note", "OK", "(integer) 2"]);
  await run(page, "user:1:cart -> the cart of user 1", "This line is not a command, so it was not run.");
});

test("markup stays text, and a switch shows UTF-8 as redis-cli's bytes", async ({ page }) => {
  await page.goto("/");
  await run(page, 'SET x "<img src=x onerror=alert(1)>Ан\\xff"\nGET x', '"<img src=x onerror=alert(1)>Ан\\xff"');
  await expect(page.locator("img")).toHaveCount(0);
  await open(page, "Settings");
  await page.getByRole("checkbox", { name: "as bytes" }).check();
  await expect(outputs(page).last()).toHaveText('"<img src=x onerror=alert(1)>\\xd0\\x90\\xd0\\xbd\\xff"');
});

test("Stop ends an endless script and keeps what came before", async ({ page }) => {
  await page.goto("/");
  await run(page, "SET kept yes", "OK");
  await enter(page, `EVAL "redis.call('SET','kept','no') while true do end" 0`);
  await button(page, "Stop").click();
  await expect(outputs(page).last()).toContainText("Stopped");
  await expect(button(page, "Stop")).toBeHidden();
  await run(page, "GET kept", '"yes"');
});

test("a crashed engine starts again with its data, and says so", async ({ page }) => {
  await page.goto("/");
  await run(page, "SET kept yes", "OK");
  await page.workers().at(-1).evaluate(() => setTimeout(() => reportError(new Error("a crash"))));
  await expect(outputs(page).last()).toContainText("The engine crashed");
  await run(page, "GET kept", '"yes"');
});

test("Reset empties the sandbox, and can be undone", async ({ page }) => {
  await page.goto("/");
  await run(page, "SET a 1", "OK");
  await button(page, "Reset").click();
  await expect(outputs(page)).toHaveCount(0);
  await button(page, "Undo").click();
  await expect(outputs(page)).toHaveText(["OK"]);
  await run(page, "GET a", '"1"');
  await button(page, "Reset").click();
  await expect(button(page, "Undo")).toBeVisible();
  await run(page, "GET a", "(nil)");
  await expect(button(page, "Undo")).toBeHidden();
});

test("connections stand side by side and show their states", async ({ page }) => {
  await page.goto("/");
  await button(page, "New connection").click();
  const [other, name] = [page.locator("kv-console").last(), "Command for client2"];
  await expect(prompt(page, name)).toBeFocused();
  await enter(page, "BRPOP jobs 0", name);
  await expect(other.locator(".badge")).toHaveText("blocked");
  await expectAccessible(page);
  await run(page, "LPUSH jobs a", "(integer) 1");
  await expect(outputs(page, "Output of client2")).toHaveText([/^1\) "jobs"\s2\) "a"/]);

  await enter(page, "SUBSCRIBE news", name);
  await expect(other.locator(".badge")).toHaveText("subscribed");
  await run(page, "PUBLISH news hello", "(integer) 1");
  await expect(outputs(page, "Output of client2").last()).toContainText('"hello"');
  await prompt(page, name).press("Control+c");
  await expect(other.locator(".badge")).toBeEmpty();
  await run(page, "PUBLISH news again", "(integer) 0");

  await enter(page, "MULTI", name);
  await expect(other.locator(".badge")).toHaveText("inside MULTI");
  await button(page, "Close client2").click();
  await expect(page.locator("kv-console")).toHaveCount(1);
  await expect(prompt(page)).toBeFocused();
});

test("a reply of 200,000 lines folds, scrolls and copies", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("/");
  await enter(page, "DEBUG POPULATE 200000\nKEYS *");
  await button(page, "Show all 200,000 lines").click();
  const whole = page.getByRole("group", { name: "The whole reply" });
  await whole.press("End");
  await expect(whole.getByText(/^200000\) "key:\d+"$/)).toBeInViewport();
  expect(await log(page).locator("*").count()).toBeLessThan(200);
  await expectAccessible(page);

  await button(page, "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(async () => new Set((await navigator.clipboard.readText()).match(/key:\d+/g)).size)).toBe(200_000);
});

test("10,000 commands keep the page small, and the earlier ones can be brought back", async ({ page }) => {
  await page.goto("/");
  await run(page, "INCR n\n".repeat(10_000), "(integer) 10000");
  await expect(outputs(page).last()).toBeInViewport();
  const shown = await outputs(page).count();
  expect(shown).toBeLessThan(1000);
  await button(page, "Show earlier output").click();
  const replies = await outputs(page).allTextContents();
  expect(replies.length).toBeGreaterThan(shown);
  expect(replies).toEqual(replies.map((_, i) => `(integer) ${10_001 - replies.length + i}`));
});
