// Installs a Firefox unless there is one.
import { installBrowser } from "./browsers.js";
import { downloadDir, findFirefox } from "./firefox.js";

if (!(await findFirefox())) installBrowser("firefox-esr", `npx --no browsers install firefox@stable --path "${downloadDir}"`);
console.log(`the Firefox test uses ${await findFirefox()}`);
