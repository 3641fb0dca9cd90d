// Links: making one, opening it, going on from it, and deleting it.
import { button, enter, log, open, outputs, pauseClock, prompt, run } from "./harness/console.js";
import { expect, expectAccessible, test } from "./harness/index.js";

const dialog = (page) => page.getByRole("dialog");

async function makeLink(page, how = "Create link") {
  await button(page, how).click();
  await expect(prompt(page, "Link")).toHaveValue(/^http/);
  return prompt(page, "Link").inputValue();
}

test.beforeEach(({ page }) => page.goto("/"));

test("a link reopens everything, and typing forks it", async ({ page, browser, baseURL }) => {
  await run(page, "> SET code 42 EX 1000\n> CONFIG SET slowlog-max-len 7\n> AUTH hunter2\nw> BLPOP jobs 0\n> SET x <img>", "OK");
  await open(page, "Share");
  await expect(dialog(page).locator(".passwords")).toContainText("AUTH hunter2");
  await expect(dialog(page).getByRole("group", { name: "Transcript" })).toContainText("SET x <img>");
  await expect(dialog(page).getByRole("group", { name: "Key names" })).toHaveText(/code\s+string\s+x\s+string/);
  await expectAccessible(page);
  await prompt(page, "Title").fill("One-time codes");
  const url = await makeLink(page);
  await expect(prompt(page, "Embed code")).toHaveValue(/^<iframe .*\/embed\//);
  await expectAccessible(page);

  const reader = await (await browser.newContext()).newPage();
  await reader.goto(baseURL);
  await run(reader, "SET own 1", "OK");
  await reader.clock.setSystemTime(Date.now() + 400 * 86_400_000);
  await reader.goto(url);
  await expect(reader.locator(".saved")).toHaveCount(0);
  await expect(log(reader)).toContainText("SET code 42");
  await expect(reader).toHaveURL(url);
  await run(reader, "TTL code", /^\(integer\) (9[5-9]\d|1000)$/);
  await expect(reader).toHaveURL(`${baseURL}/`);
  await run(reader, "CONFIG GET slowlog-max-len", '1) "slowlog-max-len"\n2) "7"');
  await run(reader, "RPUSH jobs a\nINCR code", "(integer) 43");
  await expect(log(reader, "Output of w")).toContainText('2) "a"');
  await reader.reload();
  await run(reader, "GET code", '"43"');
  await open(reader, "Sessions");
  await expect(dialog(reader).locator(".recent .name")).toHaveText(["One-time codes", "SET own 1"]);
  await reader.goto(url);
  await run(reader, "GET code", '"42"');
  await reader.context().close();
});

test("nothing is shared that the preview did not show", async ({ page }) => {
  await run(page, "PFADD needs:the:full:engine x", "(integer) 1");
  await enter(page, "BLPOP jobs 8");
  await enter(page, "SET password late");
  await open(page, "Share");
  await expect(dialog(page).getByRole("group", { name: "Transcript" })).toHaveText(/BLPOP jobs 8$/);
  await expect(page.locator(".output")).toHaveCount(3);
  await button(page, "Create link").click();
  await expect(dialog(page)).toContainText("More commands have run");
  await expect(dialog(page).locator(".passwords")).toContainText("SET password late");
  await makeLink(page);
});

test("the sharer can delete a link on a later visit", async ({ page, request }) => {
  await run(page, "SET a 1", "OK");
  await open(page, "Share");
  const url = await makeLink(page);
  await page.reload();
  await open(page, "Sessions");
  await button(page, "Delete link").click();
  await expect(await request.get(url)).toBeOK();
  await button(page, "Delete for good?").click();
  await expect(dialog(page).getByText("Links you have made")).toBeHidden();
  expect((await request.get(url)).status()).toBe(404);
});

test("the 200,000-key session shares, even after KEYS over all of them", async ({ page }) => {
  await enter(page, "DEBUG POPULATE 200000 vz:sinov\nKEYS *");
  await run(page, "DBSIZE", "(integer) 200000");
  await open(page, "Share");
  await expect(dialog(page)).toContainText("1 long reply is shortened");
  await expect(dialog(page)).toContainText("200,000 keys, of which 1,000");
  await page.goto(await makeLink(page));
  await expect(page.locator(".saved")).toHaveCount(0);
  await run(page, "GET vz:sinov:199999", '"value:199999"');
});

test("an outage keeps the session and offers the file, and a retry makes no second copy", async ({ page }) => {
  await run(page, "SET a 1", "OK");
  let first;
  await page.route("**/api/sessions", async (route) => {
    first = await (await route.fetch()).json();
    await route.fulfill({ status: 503 });
  }, { times: 1 });
  await open(page, "Share");
  await button(page, "Create link").click();
  await expect(dialog(page)).toContainText("Your session is safe here");
  await expect(button(dialog(page), "Download file")).toBeVisible();
  expect(await makeLink(page)).toBe(first.url);
});

test("a session past 1 MiB leaves out its timeline, and then is refused", async ({ page }) => {
  const noise = () => Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))).toString("hex");
  const lines = (name, n) => Array.from({ length: n }, (_, i) => `SET ${name}${i} ${noise()}`).join("\n");
  await run(page, `${lines("a", 6)}\nDBSIZE`, "(integer) 6");
  await open(page, "Share");
  await expect(dialog(page).getByText("leaves out the timeline")).toBeVisible();
  const url = await makeLink(page);
  await page.goto(url);
  await run(page, `${lines("b", 6)}\nDBSIZE`, "(integer) 12");
  await open(page, "Share");
  await expect(dialog(page)).toContainText("too large for a link");
});

test("a small session travels in the fragment, with no server to hold it", async ({ page, context }) => {
  await context.route("**/api/**", (route) => route.abort());
  await pauseClock(page);
  await run(page, "SET a Анна", "OK");
  await open(page, "Share");
  const url = await makeLink(page, "Use no server");
  const reader = await context.newPage();
  await reader.goto(url.slice(0, -20));
  await expect(reader.getByText("could not be opened")).toBeVisible();
  await reader.goto(url);
  await expect(outputs(reader)).toHaveText(["OK"]);
  await run(reader, "GET a", '"Анна"');
  expect(reader.url()).not.toContain("#");
});
