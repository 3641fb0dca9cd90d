// Installs a Chromium unless there is one.
import { installBrowser } from "./browsers.js";
import { findChromium } from "./chromium.js";

if (!findChromium()) installBrowser("chromium", "npx playwright install chromium --no-shell");
console.log(`browser tests use ${findChromium()}`);
