// Ordinary Lua scripts in the page, beside native Redis: at a usual size and at ten times that.
import { readFile } from "node:fs/promises";
import { withRedis } from "./redis.js";
import { medians, ratio, table, timed } from "./report.js";

const file = new URL("../../engine/internal/commands/scripting/testdata/bench.lua", import.meta.url);

/** Runs in the page. */
async function inPage(commands) {
  const [given, start] = [JSON.parse(commands), performance.now()];
  await db.pipeline(given);
  return performance.now() - start;
}

export function scripts({ withApi, folder, short, runs }) {
  return withRedis(folder, (redis) => withApi(async (page) => {
    await page.evaluate(async () => void (globalThis.db = await kvplay.open()));
    const rows = [["script", "size", "kvplay, µs", "Redis, µs", "kvplay / Redis", "at ten times the size: kvplay", "Redis"]];
    for (const [, name, usual, source] of (await readFile(file, "utf8")).matchAll(/^--- (.+): (\d+)\n((?:.+\n)+)/gm)) {
      const digest = await redis.script("LOAD", source);
      await page.evaluate((text) => db.call("SCRIPT", "LOAD", text), source);
      const microseconds = (size) => {
        const calls = short ? 2 : Math.min(5000, 50_000 / size);
        const commands = Array.from({ length: calls }, (_, i) => ["evalsha", digest, 1, name, size, i % 100]);
        return medians(runs, async () => ({
          own: (1000 * (await page.evaluate(inPage, JSON.stringify(commands)))) / calls,
          peer: (1000 * (await timed(() => redis.pipeline(commands).exec()))) / calls,
        }));
      };
      const small = await microseconds(Number(usual));
      const large = usual > 1 && (await microseconds(10 * usual));
      const growth = large ? [ratio(large.own / small.own), ratio(large.peer / small.peer)] : ["", ""];
      rows.push([name, usual, small.own.toFixed(1), small.peer.toFixed(1), ratio(small.own / small.peer), ...growth]);
    }
    table("The time for one EVALSHA in a pipeline, against native Redis through ioredis", rows);
  }));
}
