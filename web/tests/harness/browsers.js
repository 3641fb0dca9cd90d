// Finding and installing a browser, for chromium.js and firefox.js.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Returns the program that a variable names, or one of `names` on PATH, or a downloaded one. */
export function findBrowser(variable, names, downloads) {
  const chosen = process.env[variable];
  if (chosen) {
    if (!existsSync(chosen)) throw new Error(`${variable} names ${chosen}, which does not exist`);
    return chosen;
  }
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, ...downloads].find(existsSync);
}

/** Installs Debian's package as root on Debian. Elsewhere it runs the download command. */
export function installBrowser(debianPackage, download) {
  const debian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  const command =
    debian && process.getuid() === 0
      ? `apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${debianPackage}`
      : download;
  console.log(`Found no ${debianPackage}, so running: ${command}`);
  execSync(command, { stdio: "inherit" });
}
