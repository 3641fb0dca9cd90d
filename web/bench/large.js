// A lesson's 200,000 keys, in the browser and in native Redis.
import { withRedis } from "./redis.js";
import { mb, medians, ms, ratio, table } from "./report.js";

/** Also runs in the page. It times each job as its caller sees it, and as SLOWLOG does. */
async function measure(call, keys) {
  const times = {};
  const time = async (name, job) => {
    await call("SLOWLOG", "RESET");
    const start = performance.now();
    if ((await job()) !== keys) throw new Error(`${name} missed some keys`);
    times[name] = performance.now() - start;
    const [slowest] = (await call("SLOWLOG", "GET", 10)).map((entry) => entry[2] / 1000).toSorted((a, b) => b - a);
    if (!name.includes("SCAN")) times[`${name}, by SLOWLOG`] = slowest;
  };
  await call("FLUSHALL");
  await call("CONFIG", "SET", "slowlog-log-slower-than", 100);
  await time("DEBUG POPULATE", () => call("DEBUG", "POPULATE", keys, "vz:sinov").then(() => call("DBSIZE")));
  times.memory = await globalThis.memoryInUse();
  await time("KEYS *", async () => (await call("KEYS", "*")).length);
  await time("a full SCAN with COUNT 1000", async () => {
    let [cursor, count, page] = ["0", 0];
    do {
      [cursor, page] = await call("SCAN", cursor, "COUNT", 1000);
      count += page.length;
    } while (cursor !== "0");
    return count;
  });
  return times;
}

function native(folder, keys) {
  return withRedis(folder, (redis) => {
    globalThis.memoryInUse = async () => Number(/used_memory:(\d+)/.exec(await redis.info("memory"))[1]);
    return measure((...args) => redis.call(...args), keys);
  });
}

/** Runs in the worker, where every response is sliced out of the WASM's memory. */
function watchMemory() {
  const { slice } = Uint8Array.prototype;
  // oxlint-disable-next-line no-extend-native
  Uint8Array.prototype.slice = function (...range) {
    globalThis.wasmBytes = this.buffer.byteLength;
    return slice.apply(this, range);
  };
}

async function inBrowser(page, keys) {
  await page.evaluate(async () => (globalThis.db = await kvplay.open()).call("EVAL", "return 1", 0)); // brings the full engine
  const worker = page.workers().at(-1);
  await worker.evaluate(watchMemory);
  await page.exposeFunction("memoryInUse", () => worker.evaluate(() => wasmBytes));
  return page.evaluate(`(${measure})(db.call, ${keys})`);
}

export async function large({ withApi, folder, short, runs }) {
  for (const keys of short ? [20_000] : [200_000, 1_000_000]) {
    // Both start anew for each run, since memory that a process has used before is quicker to fill.
    const redis = await medians(runs, () => native(folder, keys));
    const own = await medians(runs, () => withApi((page) => inBrowser(page, keys)));
    const rows = Object.keys(own).map((name) => {
      const [label, unit] = name === "memory" ? ["all WASM memory, against used_memory", mb] : [name, ms];
      return [label, unit(own[name]), unit(redis[name]), ratio(own[name] / redis[name])];
    });
    table(`${keys.toLocaleString("en")} keys: a new engine in Chromium, and a new Redis through ioredis`, [["", "kvplay", "Redis", "kvplay / Redis"], ...rows]);
  }
}
