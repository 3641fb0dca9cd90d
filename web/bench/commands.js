// Commands a second, in batches of 1,000. kvplay and ioredis-mock run in Chromium, and
// js-redis-server, whose package is for Node only, runs there without a socket.
// A run ends at 100,000 commands or at its time limit. Ending early flatters a peer
// that slows as its data grows, so a ratio errs against kvplay.
import { createRequire } from "node:module";
import { isDeepStrictEqual } from "node:util";
import { createInMemoryClient } from "js-redis-server";
import { medians, ratio, table, thousands } from "./report.js";

/** Each gives command number i. */
const workloads = {
  "SET and GET, new keys": (i) => (i % 2 ? ["get", `key:${i - 1}`] : ["set", `key:${i}`, `value:${i}`]),
  "INCR on 500 keys": (i) => ["incr", `counter:${i % 500}`],
  "HSET and HGET": (i) => (i % 2 ? ["hget", `user:${(i - 1) % 1000}`, `field:${(i - 1) % 7}`] : ["hset", `user:${i % 1000}`, `field:${i % 7}`, `value:${i}`]),
  "LPUSH and RPOP, one growing list": (i) => (i % 3 === 2 ? ["rpop", "list"] : ["lpush", "list", `item:${i}`]),
  "SADD and SISMEMBER, one growing set": (i) => (i % 2 ? ["sismember", "set", `member:${i - 1}`] : ["sadd", "set", `member:${i}`]),
  "ZADD and top ten": (i) => (i % 2 ? ["zrevrange", "board", "0", "9"] : ["zadd", "board", String((i * 7919) % 100_003), `player:${i}`]),
};

/** Also runs in the page, so it uses nothing from outside. The first batch's values show that all did the same work. */
async function measure(send, command, { total, limit }) {
  const batches = Array.from({ length: total / 1000 }, (_, b) => Array.from({ length: 1000 }, (__, i) => command(b * 1000 + i)));
  const run = async (milliseconds) => {
    await send([["flushall"]]);
    const start = performance.now();
    const first = await send(batches[0]);
    let sent = 1;
    while (sent < batches.length && performance.now() - start < milliseconds) await send(batches[sent++]);
    return { rate: (sent * 1e6) / (performance.now() - start), first };
  };
  await run(limit / 4); // so that the code has been optimized
  return run(limit);
}

export async function commands({ withApi, short, runs }) {
  const size = short ? { total: 5000, limit: 200 } : { total: 100_000, limit: 1000 };
  const client = await createInMemoryClient();
  const inTurn = async (batch) => {
    const values = [];
    for (const command of batch) values.push(await client.command(...command));
    return values;
  };
  const rows = [["workload", "kvplay", "ioredis-mock 8.13.1", "js-redis-server 0.3.0", "against the faster"]];
  let product = 1;
  await withApi(async (page) => {
    await page.route("/mock.js", (route) => route.fulfill({ path: createRequire(import.meta.url).resolve("ioredis-mock/browser.js") }));
    await page.evaluate(async () => {
      globalThis.require = () => ({}); // the mock's Lua asks for Node's modules, and no workload uses it
      const [db, mock] = [await kvplay.open(), new (await import("/mock.js")).default()];
      globalThis.senders = { kvplay: db.pipeline, mock: async (batch) => (await mock.pipeline(batch).exec()).map(([, value]) => value) };
    });
    for (const [name, command] of Object.entries(workloads)) {
      const inPage = (who) => page.evaluate(`(${measure})(senders.${who}, ${command}, ${JSON.stringify(size)})`);
      const { own, mock, server } = await medians(runs, async () => {
        const results = [await inPage("kvplay"), await inPage("mock"), await measure(inTurn, command, size)];
        if (!results.every(({ first }) => isDeepStrictEqual(first, results[0].first))) throw new Error(`the replies to ${name} differ`);
        return { own: results[0].rate, mock: results[1].rate, server: results[2].rate };
      });
      product *= own / Math.max(mock, server);
      rows.push([name, ...[own, mock, server].map(thousands), ratio(own / Math.max(mock, server))]);
    }
  });
  client.close();
  rows.push(["geometric mean", "", "", "", ratio(product ** (1 / Object.keys(workloads).length))]);
  table("Commands a second through a pipeline", rows);
}
