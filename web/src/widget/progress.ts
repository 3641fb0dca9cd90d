// An exercise's progress, in the page's localStorage. It is all that a widget stores.
import type { Deed, Progress } from "./types";

/** Past this many characters the learner's commands are left out, and only the draft is kept. */
const MAX_SIZE = 100_000;

/** An exercise is known by its page, and by its id or else a hash of its goal and text. */
export function progressKey(id: string, content: string): string {
  let hash = 0;
  for (let i = 0; i < content.length; i++) hash = (Math.imul(hash, 31) + content.charCodeAt(i)) >>> 0;
  return `kvplay:${location.pathname.replace(/index\.html$/, "")}#${id || hash.toString(36)}`;
}

const isDeed = (deed: Partial<Deed> | null): boolean => typeof deed?.role === "string" && typeof deed.text === "string";

/** Storage that is forbidden, or holds something else, gives a fresh start. */
export function loadProgress(key: string): Progress {
  try {
    const { draft, deeds = [], solved } = JSON.parse(localStorage.getItem(key) ?? "{}") as Progress;
    return { draft: typeof draft === "string" ? draft : undefined, deeds: deeds.filter(isDeed), solved: solved === true };
  } catch {
    return {};
  }
}

/** Reports whether the browser has kept it. */
export function saveProgress(key: string, progress: Progress): boolean {
  const whole = JSON.stringify(progress);
  try {
    localStorage.setItem(key, whole.length > MAX_SIZE ? JSON.stringify({ ...progress, deeds: [] }) : whole);
    return true;
  } catch {
    return false;
  }
}
