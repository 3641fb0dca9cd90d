// The settings that the reader has chosen, as localStorage keeps them.
import type { Settings } from "./settings";

const storageKey = "kvplay-settings";

// Where storage is forbidden or full, a preference lasts only as long as the page.
export function load(): Partial<Settings> {
  try {
    return { ...(JSON.parse(localStorage.getItem(storageKey) ?? "{}") as Partial<Settings>) };
  } catch {
    return {};
  }
}

export function save(chosen: Partial<Settings>): void {
  try {
    localStorage.setItem(storageKey, JSON.stringify(chosen));
  } catch {
    // See above.
  }
}
