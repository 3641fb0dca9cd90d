import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Returns the browser to test with: KVPLAY_CHROMIUM, one on PATH, or Playwright's own download. */
export function findChromium() {
  const chosen = process.env.KVPLAY_CHROMIUM;
  if (chosen) {
    if (!existsSync(chosen)) throw new Error(`KVPLAY_CHROMIUM names ${chosen}, which does not exist`);
    return chosen;
  }
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, chromium.executablePath()].find(existsSync);
}
