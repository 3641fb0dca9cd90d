// For platforms that forbid scripts: a frame, and a link that carries its commands.
import { button, log, outputs, prompt, run } from "./harness/console.js";
import { expect, test } from "./harness/index.js";

test("a frame goes on from a shared session, takes no focus, and resets to it", async ({ page, otherOrigin }) => {
  await page.goto("/");
  await run(page, "SET n 41", "OK");
  await button(page, "Share").click();
  const [created] = await Promise.all([page.waitForResponse("**/api/sessions"), button(page, "Create link").click()]);
  await page.goto(otherOrigin(`<input aria-label="Search" autofocus>${(await created.json()).embed}`));
  const frame = page.frameLocator("iframe");
  await expect(log(frame).locator(".entries")).toContainText("SET n 41");
  await expect(page.getByLabel("Search")).toBeFocused();
  await run(frame, "INCR n", "(integer) 42");
  await button(frame, "Reset").click();
  await expect(outputs(frame)).toHaveText(["OK"]);
  await run(frame, "GET n", '"41"');
});

test("a link runs its commands in a new session, and the reader's own is kept", async ({ page, baseURL }) => {
  await page.goto("/");
  await run(page, "SET mine 1", "OK");
  const link = `/#run=${encodeURIComponent('FLUSHALL\nZADD z 1 "Азиз & 50%"')}%0AZRANGE%20z%20-inf%20+inf%20BYSCORE`;
  const replies = ["OK", "(integer) 1", '1) "Азиз & 50%"'];
  await page.goto(link);
  await expect(outputs(page)).toHaveText(replies);
  await expect(page).toHaveURL(`${baseURL}/`);
  await page.reload();
  await expect(outputs(page)).toHaveText(replies);

  await button(page, "Sessions").click();
  await page.getByRole("button", { name: /SET mine 1/ }).first().click();
  await expect(outputs(page)).toHaveText(["OK"]);
  await run(page, "GET mine", '"1"');
});

test("a link fills the prompt of a new session and runs nothing", async ({ page }) => {
  await page.goto("/");
  await run(page, "SET mine 1", "OK");
  await page.goto("about:blank");
  await page.goto("/#fill=GET%20mine");
  await expect(prompt(page)).toHaveValue("GET mine");
  await expect(outputs(page)).toHaveCount(0);
  await prompt(page).press("Enter");
  await expect(outputs(page)).toHaveText(["(nil)"]);
});

test("a link that is cut short says so", async ({ page }) => {
  await page.goto("/#run=SET%20k%20%D0");
  await expect(page.getByText("could not be opened")).toBeVisible();
  await run(page, "DBSIZE", "(integer) 0");
});
