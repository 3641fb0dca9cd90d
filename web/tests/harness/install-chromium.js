// Installs a Chromium unless there is one: Debian's as root on Debian, otherwise Playwright's download.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { findChromium } from "./chromium.js";

if (!findChromium()) {
  const debian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  const command =
    debian && process.getuid() === 0
      ? "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends chromium"
      : "npx playwright install chromium --no-shell";
  console.log(`No Chromium on PATH or in KVPLAY_CHROMIUM, so running: ${command}`);
  execSync(command, { stdio: "inherit" });
}
console.log(`browser tests use ${findChromium()}`);
