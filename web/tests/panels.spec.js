import { button, enter, log, open, outputs, pauseClock, run } from "./harness/console.js";
import { expect, expectAccessible, test } from "./harness/index.js";

const rows = (page) => page.getByRole("tree").getByRole("treeitem");
const row = (page, name) => rows(page).filter({ has: page.getByText(name, { exact: true }) });
const contents = (page) => page.getByRole("group", { name: "Contents" });
const table = (page) => () => contents(page).locator("tbody tr").evaluateAll((all) => all.map((tr) => [...tr.cells].map((cell) => cell.textContent)));

test.beforeEach(({ page }) => page.goto("/"));

test("the key tree follows the data and marks what the last command did", async ({ page }) => {
  await open(page, "Keys");
  await expect(page.getByText("No keys yet")).toBeVisible();
  await expectAccessible(page);
  await run(page, "MSET user:1 a user:2 b <b>x</b> c", "OK");
  await expect(rows(page)).toHaveText([/<b>x<\/b>\s*new\s*string/, /user\s*new\s*2/, /1\s*new/, /2\s*new/]);
  await run(page, "APPEND user:2 c", "(integer) 2");
  await expect(rows(page)).toHaveText([/x<\/b>\s*string/, /user\s*changed/, /1\s*string/, /2\s*changed/]);
  await run(page, "DEL <b>x</b>", "(integer) 1");
  await expect(page.getByRole("deletion")).toHaveText("<b>x</b>");
  await expectAccessible(page);
  await page.getByRole("searchbox").fill("r:2");
  await expect(rows(page)).toHaveText([/user:2/]);
});

test("the key tree marks a command that ran before it was opened", async ({ page }) => {
  await run(page, "MSET a 1 b 1\nMSET b 2 c 2\nMSET c 3 d 3", "OK");
  await open(page, "Keys");
  await expect(rows(page)).toHaveText([/a\s*string/, /b\s*string/, /c\s*changed/, /d\s*new/]);
});

test("200,000 keys are a few rows, and the keyboard reaches the last", async ({ page }) => {
  await open(page, "Keys");
  await run(page, "DEBUG POPULATE 200000 big", "OK");
  await expect(rows(page)).toHaveText([/big\s*200,000/]);
  const tree = page.getByRole("tree");
  await tree.press("ArrowRight");
  await expect(row(page, "0")).toBeVisible();
  await tree.press("End");
  await expect(row(page, "199999")).toBeInViewport();
  expect(await rows(page).count()).toBeLessThan(60);
  await tree.press("Enter");
  await expect(contents(page)).toHaveText("value:199999");
  await tree.press("ArrowLeft");
  await expect(row(page, "big")).toBeInViewport();
  await tree.press("ArrowLeft");
  await expect(rows(page)).toHaveCount(1);
});

test("each type has its picture", async ({ page }) => {
  await pauseClock(page);
  await open(page, "Keys");
  const show = async (key, lines, reply) => {
    await run(page, lines, reply);
    await row(page, key).click();
    await expect(page.getByRole("heading", { name: key, exact: true })).toBeVisible();
    await expectAccessible(page);
  };
  await show("a", `SET a '{"id":9007199254740993,"tags":[]}'`, "OK");
  expect(await contents(page).textContent()).toBe('{\n  "id": 9007199254740993,\n  "tags": []\n}');
  await button(page, "Hex").click();
  await expect(contents(page)).toContainText("7b 22 69 64");

  await show("b", "SETBIT b 9 1", "(integer) 0");
  await expect(contents(page).getByRole("img")).toHaveAccessibleName("0000000001000000");

  await show("c", "HSET c name Ann otp 12\nHEXPIRE c 30 FIELDS 1 otp", "1) (integer) 1");
  await expect.poll(table(page)).toEqual([["otp", "12", "30 s"], ["name", "Ann", ""]]);

  await show("d", "RPUSH d x y z", "(integer) 3");
  await expect(contents(page).getByRole("listitem")).toHaveText([/x\s*0\s*-3\s*left end/, /y\s*1\s*-2/, /z\s*2\s*-1\s*right end/]);

  await show("e", `SADD e ${Array.from({ length: 60 }, (_, i) => i).join(" ")}`, "(integer) 60");
  await button(page, "Next page").click();
  await expect(contents(page).getByRole("listitem")).toHaveCount(10);

  await show("f", "ZADD f 2.5 bob 1 ann", "(integer) 2");
  await expect.poll(table(page)).toEqual([["0", "ann", "1"], ["1", "bob", "2.5"]]);
  await run(page, "DEL a b c d e f", "(integer) 6");
  await expect(page.getByText("This key does not exist now.")).toBeVisible();

  await show("g", "XADD g 1-1 job a\nXGROUP CREATE g team 0\nXREADGROUP GROUP team ann STREAMS g >", /"1-1"/);
  await button(page, "Pending").click();
  await expect.poll(table(page)).toEqual([["1-1", "team", "ann", "1"]]);
});

test("a key's countdown runs, and the key leaves the tree by itself", async ({ page }) => {
  await open(page, "Keys");
  await expect(page.getByText("No keys yet")).toBeVisible();
  await enter(page, "SET brief x EX 4");
  await expect(row(page, "brief")).toContainText(/[34] s/);
  await expect(page.getByRole("deletion")).toHaveText("brief");
});

test("the clock pauses and jumps, so keys expire and blocked clients time out", async ({ page }) => {
  await pauseClock(page);
  await open(page, "Keys");
  await run(page, "SET session x EX 1800", "OK");
  await button(page, "+1 min").click();
  await button(page, "+1 s").click();
  await expect(row(page, "session")).toContainText("1,739 s");
  await enter(page, "BLPOP nothing 600");
  await expect(page.getByText("blocked", { exact: true })).toBeVisible();
  await button(page, "To next expiry").click();
  await expect(outputs(page).last()).toContainText("(nil)");
  await expect(row(page, "session")).toContainText("1,139 s");
  await button(page, "To next expiry").click();
  await expect(rows(page)).toHaveCount(0);
  await expect(button(page, "To next expiry")).toBeDisabled();
  await expectAccessible(page);
});

test("the timeline shows the data as it was, branches and undoes", async ({ page }) => {
  await open(page, "Time");
  await open(page, "Keys");
  await run(page, "SET a 1\nSET b 2\nSET c 3\nDEL a", "(integer) 1");
  await page.getByRole("slider", { name: "Timeline" }).fill("1");
  await expect(rows(page)).toHaveText([/a/]);
  await button(page, "Step forward").click();
  await expect(rows(page)).toHaveText([/a/, /b/]);
  await expect(log(page).locator(".on-view")).toContainText("SET b 2");
  await expectAccessible(page);
  await button(page, "Back to now").click();
  await expect(rows(page)).toHaveText([/b/, /c/]);

  await page.getByRole("slider", { name: "Timeline" }).fill("2");
  await button(page, "Branch from here").click();
  await expect(outputs(page)).toHaveCount(2);
  await button(page, "Undo").click();
  await expect(outputs(page)).toHaveCount(4);
  await button(page, "Drop last").click();
  await expect(outputs(page)).toHaveCount(3);
  await run(page, "DBSIZE", "(integer) 3");
});
