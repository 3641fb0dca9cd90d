// Every family of commands, by each way in, beside native Redis: at a usual size and at ten times that.
import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { binary } from "../tests/harness/server.js";
import { withCells } from "./cells.js";
import { redisTool, withRedis } from "./redis.js";
import { medians, ratio, table, thousands, timed } from "./report.js";

const run = (file, args) => promisify(execFile)(file, args, { maxBuffer: 1 << 28 });

/** Each gives the commands of round i, where r is an earlier round. The data grows with every round. */
const families = {
  strings: (i, r) => [`SET page:${i} text-${i} EX 600`, `GETRANGE page:${r} 0 3`, `APPEND log ${i}`, `MGET page:${r} page:${i}`],
  floats: (i, r) => [`INCRBYFLOAT price:${r} ${i}.25`],
  keys: (i, r) => [`SET tmp:${i} 1`, `RENAME tmp:${i} k:${i}`, `EXPIRE k:${r} ${600 + i}`, `TTL k:${r}`, `SCAN ${r} COUNT 5`],
  hashes: (i, r) => [`HSET h f${i} ${i}`, `HINCRBY h f${r} 2`, `HEXPIRE h ${600 + i} FIELDS 1 f${r}`, "HRANDFIELD h"],
  lists: (i, r) => [`RPUSH l a${i} b${i}`, `LINDEX l ${r}`, "LMOVE l done LEFT RIGHT", "LRANGE l -5 -1"],
  sets: (i, r) => [`SADD s ${i * 7} m${i}`, `SADD few ${i % 5}`, `SMISMEMBER s m${r} x`, "SINTER few s", "SPOP s"],
  "sorted sets": (i, r) => [`ZADD z ${r}.5 m${i}`, `ZINCRBY z 3 m${r}`, `ZRANK z m${r}`, `ZRANGE z ${r} +inf BYSCORE LIMIT 0 5`],
  streams: (i, r) => [`XADD x ${i + 1}-1 n ${i}`, i ? "XREADGROUP GROUP g c COUNT 1 STREAMS x >" : "XGROUP CREATE x g 0", `XACK x g ${r}-1`, `XRANGE x ${r} + COUNT 3`],
  bitmaps: (i, r) => [`SETBIT b ${i * 37} 1`, `BITCOUNT b ${r} ${r + 64}`, `BITFIELD f INCRBY u8 #${r} 1`],
  HyperLogLog: (i) => [`PFADD p u${i} v${i}`, `PFADD q:${i % 50} u${i}`, i % 50 ? "PFADD p u0" : "PFCOUNT p"],
  geo: (i, r) => [`GEOADD g ${(i * 7919) % 17_000 / 100} ${(i * 613) % 8000 / 100} p${i}`, `GEODIST g p${i} p${r}`, `GEOSEARCH g FROMMEMBER p${r} BYRADIUS 5 km`],
  arrays: (i, r) => [`ARSET a ${i * 3} v${i}`, `ARGET a ${r * 3}`, `ARGETRANGE a ${r} ${r + 4}`],
  "SORT and DUMP": (i) => [`LPUSH few ${(i * 7919) % 1000}`, "LTRIM few 0 19", "SORT few DESC LIMIT 0 5", "DUMP few"],
  transactions: (i, r) => [`WATCH a:${r}`, "MULTI", `INCR a:${i}`, `PUBLISH news ${i}`, "EXEC"],
  "short scripts": (i, r) => [`EVAL return(redis.call("INCRBY",KEYS[1],ARGV[1])) 1 n:${r} ${i}`],
};
const notFromLua = ["transactions", "short scripts"];

function commandsOf(family, count) {
  const commands = [];
  for (let i = 0; commands.length < count; i++) commands.push(...family(i, 1_000_003 * (i >> 1) % (i + 1)).map((line) => line.split(" ")));
  return commands;
}

const textOf = (commands, prompt = "") => commands.map((args) => `${prompt}${args.map((arg) => (arg.includes('"') ? `'${arg}'` : arg)).join(" ")}\n`).join("");

const replay = "local i = 1 while ARGV[i] do local n = ARGV[i] + i redis.call(unpack(ARGV, i + 1, n)) i = n + 1 end";
const scriptOf = (commands) => [["EVAL", replay, 0].concat(commands.flatMap((args) => [args.length].concat(args)))];

/** Runs in the page. */
async function inPage([method, input]) {
  await db.call("FLUSHALL");
  const [given, start] = [JSON.parse(input), performance.now()];
  await db[method](given);
  return performance.now() - start;
}

/** Each way gives kvplay's milliseconds and its peer's, for the same commands. */
function ways({ page, redis, port, folder }) {
  const own = (method, input) => page.evaluate(inPage, [method, JSON.stringify(input)]);
  const pipeline = async (commands) => {
    await redis.flushall();
    const batch = redis.pipeline();
    for (const [name, ...args] of commands) batch.call(name, args);
    return { peer: await timed(() => batch.exec()), own: await own("pipeline", commands) };
  };
  const cli = async (commands) => {
    await redis.flushall();
    return timed(() => {
      const running = run(redisTool("redis-cli"), ["-p", String(port), "--no-raw"]);
      running.child.stdin.end(textOf(commands));
      return running;
    });
  };
  return {
    "db.pipeline": pipeline,
    "a paste": async (commands) => ({ peer: await cli(commands), own: await own("run", textOf(commands)) }),
    "redis.call": (commands) => pipeline(scriptOf(commands)),
    "kvplay check": async (commands) => {
      const file = join(folder, "lesson.txt");
      await writeFile(file, textOf(commands, "> "));
      await run(binary, ["check", "-update", file]);
      return { peer: await cli(commands), own: await timed(() => run(binary, ["check", file])) };
    },
  };
}

async function report(allWays, count, runs) {
  const head = ["family", ...Object.keys(allWays)];
  const [speeds, growths] = [[head], [head]];
  for (const [name, family] of Object.entries(families)) {
    const measured = async (measure, n) => {
      const commands = commandsOf(family, n);
      return { length: commands.length, ...(await medians(runs, () => measure(commands, `(${commandsOf})(${family}, ${n})`))) };
    };
    const [speed, growth] = [[name], [name]];
    for (const [way, measure] of Object.entries(allWays)) {
      const fits = way !== "redis.call" || !notFromLua.includes(name);
      const [large, small] = fits ? [await measured(measure, 10 * count), await measured(measure, count)] : [];
      speed.push(fits ? `${thousands((1000 * large.length) / large.own)}, ${ratio(large.peer / large.own)}` : "");
      growth.push(fits ? ratio(large.own / small.own) : "");
    }
    speeds.push(speed);
    growths.push(growth);
  }
  table(`Commands a second over ${(10 * count).toLocaleString("en")} commands, and against native Redis through ioredis, redis-cli or node-redis`, speeds);
  table("The time for those, against the time for a tenth of them", growths);
}

export function wide({ withApi, withPage, folder, short, runs }) {
  const reportOn = (usual) => (allWays) => report(allWays, short ? usual / 10 : usual, Math.min(runs, 3));
  return withRedis(folder, async (redis, port) => {
    await withApi(async (page) => {
      await page.evaluate(async () => (globalThis.db = await kvplay.open()).call("EVAL", "return 1", 0)); // brings the full engine
      for (let i = 0; i < 3; i++) await page.evaluate(inPage, ["pipeline", JSON.stringify(commandsOf(families.strings, 10_000))]); // optimizes the shared code
      await reportOn(1000)(ways({ page, redis, port, folder }));
    });
    await withPage((page) => withCells(page, port, reportOn(100)));
  });
}
