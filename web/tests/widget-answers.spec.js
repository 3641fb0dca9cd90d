// An exercise has one answer, the text in its editor, and that always gets the same verdict.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { enter, log } from "./harness/console.js";
import { expect } from "./harness/index.js";
import { binary } from "./harness/server.js";
import { edit, editor, expectReplies, play, pre, press, test, type } from "./harness/widget.js";

const goal = (text) => pre(text, 'slot="goal" hidden');

async function check(widget, verdict) {
  await press(widget, "Check");
  await expect(widget.locator(".verdict")).toContainText(verdict);
}

test("what is tried at the prompt neither spoils a right answer nor mends a wrong one", async ({ page }) => {
  await page.goto("/learn/counters/");
  const widget = page.locator("#counters-id");
  await press(widget, "Edit");
  await type(widget, "INCR next:ticket", "(integer) 42");
  await edit(widget, "INCR next:ticket");
  await press(widget, "Run", ["(integer) 42"]);
  await type(widget, 'SET ticket:42 "printer jam"', "OK");
  await check(widget, "Not yet");
  await expect(widget.getByText("Only the text in the editor is checked")).toBeVisible();
  await expectReplies(widget, ["(integer) 42"]);

  await edit(widget, await widget.locator("[slot=solution] pre").textContent());
  await press(widget, "Run", ["(integer) 42", "OK"]);
  await type(widget, "FLUSHALL", "OK");
  await check(widget, "Well done");
});

test("an answer that was typed at the prompt moves into an editor that has none", async ({ course }) => {
  const [widget] = await course(play("", pre("# Count to 2."), goal('> GET n\n"2"')));
  await check(widget, "Not yet");
  await type(widget, "INCR n", "(integer) 1");
  await type(widget, "INCR n", "(integer) 2");
  await press(widget, "Run");
  await expect(editor(widget)).toHaveValue("# Count to 2.\nINCR n\nINCR n\n");
  await check(widget, "Well done");
  await expect(widget.getByText("Earlier work")).toBeHidden();
});

test("a line that is typed during Check waits for the verdict", async ({ page, course }) => {
  const [widget] = await course(play('type="js"', pre('await redis.set("a", 1);'), goal('> GET a\n"1"')));
  const frameAsked = new Promise((resolve) => void page.route("**/assets/cell-*.js", (route) => (route.request().resourceType() === "fetch" ? resolve(route) : route.continue())));
  await press(widget, "Check");
  const held = await frameAsked;
  await enter(widget, "SET a 2 GET");
  await held.continue();
  await expect(widget.locator(".verdict")).toContainText("Well done");
  await expect(log(widget).locator(".output").last()).toHaveText('"1"');
});

test("a program that ends by listening gets its verdict", async ({ course }) => {
  const [widget] = await course(play('type="js"', pre('await redis.set("a", 1);\nawait redis.subscribe("news", console.log);'), goal('> GET a\n"1"')));
  await check(widget, "Well done");
});

test("chance and the clock are the same on every run, and in kvplay check", async ({ page, course }, testInfo) => {
  const answer = `SADD s ${Array.from({ length: 500 }, (_, i) => `m${i}`).join(" ")}\nEVAL "redis.call('SET', 'a', redis.call('SPOP', 's') .. redis.call('SPOP', 's') .. '@' .. redis.call('TIME')[1])" 0`;
  const exercise = (expected) => play("", pre("# Draw lots."), goal(`> GET a\n${expected}`), `<details slot="solution">${pre(answer)}</details>`);
  const [probe] = await course(exercise('"unknown"'));
  await edit(probe, answer);
  await check(probe, "Not yet");
  const drawn = await probe.locator(".got dd").textContent();
  expect(drawn).toMatch(/^"m\d+m\d+@\d+"$/);

  await page.clock.setFixedTime(new Date(2040, 0));
  const [widget] = await course(exercise(drawn));
  await edit(widget, answer);
  await type(widget, ":wait 1h", /:wait 1h/);
  await check(widget, "Well done");
  const file = testInfo.outputPath("lots.html");
  writeFileSync(file, exercise(drawn));
  expect(execFileSync(binary, ["check", file], { encoding: "utf8" })).toContain(": ok");
});

test("on a phone, the editor wraps a long line and grows to show it", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("/learn/counters/");
  const widget = page.locator("#counters-id");
  await edit(widget, `SET ticket:42 "${"the printer is jammed ".repeat(6)}${"x".repeat(60)}"`);
  const unseen = (field) => [field.scrollWidth - field.clientWidth, field.scrollHeight - field.clientHeight];
  expect(await editor(widget).evaluate(unseen)).toEqual([0, 0]);
});
