import { chromium } from "@playwright/test";
import { findBrowser } from "./browsers.js";

const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Returns the browser to test with: KVPLAY_CHROMIUM, one on PATH, or Playwright's own download. */
export const findChromium = () => findBrowser("KVPLAY_CHROMIUM", names, [chromium.executablePath()]);
