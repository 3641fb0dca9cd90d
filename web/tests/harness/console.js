// Drives the sandbox page as a reader does.
import { expect } from "@playwright/test";

export const prompt = (page, name = "Command") => page.getByRole("textbox", { name, exact: true });
export const log = (page, name = "Output") => page.getByRole("log", { name, exact: true });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const outputs = (page, name) => log(page, name).locator(".output");

/** Enters a line or a paste, and does not wait for it. */
export async function enter(page, text, name) {
  await prompt(page, name).fill(text);
  await prompt(page, name).press("Enter");
}

/** Enters a line or a paste at the main prompt, and waits until its last output is `reply`. */
export async function run(page, text, reply) {
  const last = log(page).locator(".output:not([data-old])").last();
  await outputs(page).evaluateAll((elements) => elements.forEach((element) => (element.dataset.old = "")));
  await enter(page, text);
  const read = () => last.evaluateAll(([element]) => element?.textContent.trimEnd());
  const settled = expect.poll(read, { message: text.slice(0, 100), intervals: [10, 20, 50, 100] });
  await (reply instanceof RegExp ? settled.toEqual(expect.stringMatching(reply)) : settled.toBe(reply));
}

/** Opens a panel, or the settings, by its button. */
export const open = (page, name) => button(page, name).click();

/** Opens the Time panel and stops the clock. */
export async function pauseClock(page) {
  await open(page, "Time");
  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();
}
