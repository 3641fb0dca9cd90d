import { fileURLToPath } from "node:url";
import { getInstalledBrowsers } from "@puppeteer/browsers";
import { findBrowser } from "./browsers.js";

export const downloadDir = fileURLToPath(new URL("../../../.tools/browsers", import.meta.url));

/** Returns KVPLAY_FIREFOX, a Firefox on PATH, or the one that install-firefox.js downloaded. */
export async function findFirefox() {
  const downloads = await getInstalledBrowsers({ cacheDir: downloadDir });
  return findBrowser("KVPLAY_FIREFOX", ["firefox-esr", "firefox"], downloads.map((each) => each.executablePath));
}
