// /kvplay.js, used from another origin as a course site would use it.
import { readFileSync } from "node:fs";
import { expect, test } from "./harness/index.js";

test.beforeEach(async ({ page, server, otherOrigin }) => {
  await page.goto(otherOrigin("<!doctype html><title>A course</title>"));
  await page.evaluate(async (url) => {
    globalThis.kvplay = await import(`${url}/kvplay.js`);
    globalThis.failure = (promise) => promise.then(String, (error) => `${error.name}: ${error.message}`);
    globalThis.sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  }, server.url.replace(/\/$/, ""));
});

/** Runs `script(db)` in the page, on a database that lasts as long as the page. */
function withDb(page, script, options) {
  return page.evaluate(`(async () => (${script})(globalThis.db ??= await kvplay.open(${JSON.stringify(options)})))()`);
}

for (const name of ["lessons.txt", "pitfalls.txt"]) {
  test(`${name} prints what Redis printed`, async ({ page }) => {
    const text = readFileSync(new URL(`../../engine/testdata/${name}`, import.meta.url), "utf8");
    const expected = text.split("\n").filter((line) => line !== "" && !/^[>#] /.test(line));
    const printed = await page.evaluate(async (all) => (await kvplay.open()).run(all), text);
    expect(expected.length).toBeGreaterThan(40);
    expect(printed.split("\n").map((line) => line.trimEnd())).toEqual(expected.map((line) => line.trimEnd()));
  });
}

test("run, call, pipeline and advance", async ({ page }) => {
  const results = await withDb(page, async (db) => [
    await db.run('SET name "Ann Lee" EX 90'),
    await db.run("MGET name nothing"),
    await db.run("INCR name"),
    await db.call("INCR", "n"),
    await db.pipeline([["SET", "k", "v"], ["GET", "k"], ["GET", "none"], ["INCRBY", "n", 41]]),
    await db.pipeline([]),
    await db.advance(60_000),
    await db.call("PTTL", "name"),
    await db.call("TIME"),
  ], { paused: true, now: 1_700_000_000_000 });
  expect(results).toEqual([
    "OK", '1) "Ann Lee"\n2) (nil)', "(error) ERR value is not an integer or out of range",
    1, ["OK", "v", null, 42], [], undefined, 30_000, ["1700000060", "0"],
  ]);
});

test("big integers, bytes and any text survive", async ({ page }) => {
  const results = await withDb(page, async (db) => {
    const text = `\ufeffАнна 小明 😀 "\\\n\0${"x".repeat(300_000)}`;
    await db.pipeline([["SET", "bytes", Uint8Array.of(0xff, 0, 0xc0)], ["SET", "text", text], ["SET", "short", "é"]]);
    const bytes = await db.call("GET", "bytes");
    return [
      await db.call("INCRBY", "a", 2 ** 53 - 1),
      await db.call("INCRBY", "b", 2n ** 53n + 1n),
      bytes instanceof Uint8Array && [...bytes],
      (await db.call("GET", "text")) === text,
      await db.run("GET short"),
    ];
  });
  expect(results).toEqual([2 ** 53 - 1, 2n ** 53n + 1n, [255, 0, 192], true, '"\\xc3\\xa9"']);
});

test("errors reject, and name their cause", async ({ page }) => {
  const results = await withDb(page, async (db) => [
    await failure(db.call("GET")),
    await db.pipeline([["SET", "a", "x"], ["INCR", "a"], ["SET", "b", 1]]).catch((error) => [error.message, error.index, error.values[2]]),
    await failure(db.call("SET", "a", undefined)),
    await failure(db.pipeline([[]])),
    await failure(db.advance(-1)),
    await failure(kvplay.open({ memoryLimit: 1.5 })),
    await db.call("GET", "a"),
  ]);
  expect(results).toEqual([
    "ReplyError: ERR wrong number of arguments for 'get' command",
    ["ERR value is not an integer or out of range", 1, "OK"],
    expect.stringMatching(/^TypeError: .* not undefined$/),
    expect.stringMatching(/^TypeError: .*starts with its name/),
    expect.stringMatching(/^RangeError: .*time to advance/),
    expect.stringMatching(/^RangeError: .*memoryLimit/),
    "x",
  ]);
});

test("connections block, listen and close", async ({ page }) => {
  const results = await withDb(page, async (db) => {
    const [worker, listener] = [await db.connect(), await db.connect()];
    const job = worker.pipeline([["BLPOP", "jobs", 0], ["PING"]]);
    const message = new Promise((resolve) => listener.onPush(resolve));
    await listener.call("SUBSCRIBE", "news");
    await db.pipeline([["PUBLISH", "news", "hi"], ["RPUSH", "jobs", "a"]]);
    const results = [await job, await message, await worker.call("BLPOP", "jobs", 0.05)];
    const abandoned = failure(worker.call("BLPOP", "jobs", 0));
    await worker.close();
    await db.pipeline([["RPUSH", "jobs", "b"], ["HELLO", 3], ["HSET", "h", "f", "v"]]);
    results.push(await abandoned, await db.call("LLEN", "jobs"), [...(await db.call("HGETALL", "h"))]);
    await db.close();
    return [...results, await failure(db.call("PING"))];
  });
  expect(results).toEqual([
    [["jobs", "a"], "PONG"], ["message", "news", "hi"], null,
    "Error: the connection was closed", 1, [["f", "v"]], "StoppedError: kvplay: the sandbox is closed",
  ]);
});

test("the clock follows real time, and not the computer's date", async ({ page }) => {
  await withDb(page, (db) => db.pipeline([["SET", "short", 1, "PX", 100], ["SET", "long", 1, "EX", 3600]]));
  await page.workers()[0].evaluate(() => (Date.now = () => 4e12));
  expect(await withDb(page, (db) => sleep(150).then(() => db.call("MGET", "short", "long")))).toEqual([null, "1"]);
});

test("the full engine is fetched when first needed, in mid-pipeline, and nothing else is", async ({ page, context }) => {
  const fetched = [];
  context.on("request", (request) => request.url().startsWith("http") && fetched.push(request.url()));
  await withDb(page, async (db) => {
    globalThis.waiting = (await db.connect()).call("BLPOP", "jobs", 0);
    await db.call("SET", "before", 1);
  });
  expect(fetched.splice(0).filter((url) => url.endsWith(".wasm"))).toEqual([expect.stringContaining("/core-")]);
  const results = await withDb(page, async (db) => [
    await db.pipeline([["INCR", "n"], ["EVAL", "return redis.call('INCR', 'n')", 0], ["INCR", "n"], ["RPUSH", "jobs", "a"]]),
    await waiting,
  ]);
  expect(results).toEqual([[1, 2, 3, 1], ["jobs", "a"]]);
  expect(fetched.splice(0)).toEqual([expect.stringContaining("/full-")]);
  await context.setOffline(true);
  expect(await withDb(page, (db) => db.run("GET before\nEVAL 'return 7' 0"))).toBe('"1"\n(integer) 7');
  expect(fetched).toEqual([]);
});

test("a failed download rejects, loses nothing, and is tried again", async ({ page, context }) => {
  await context.route("**/*.wasm", (route) => route.abort());
  expect(await page.evaluate(() => failure(kvplay.open()))).toContain("the engine could not be loaded");
  await context.unroute("**/*.wasm");
  await context.route("**/full-*.wasm", (route) => route.fulfill({ status: 503, headers: { "access-control-allow-origin": "*" } }));
  const results = await withDb(page, async (db) => [
    await db.call("INCR", "n"), await failure(db.call("EVAL", "return 1", 0)), await db.call("INCR", "n"),
  ]);
  expect(results).toEqual([1, expect.stringContaining("status 503"), 2]);
  await context.unroute("**/full-*.wasm");
  expect(await withDb(page, (db) => db.call("EVAL", "return redis.call('GET', 'n')", 0))).toBe("2");
});

test("stop ends a script, undoes its writes, and costs another database nothing", async ({ page }) => {
  const results = await withDb(page, async (db) => {
    const [other, witness] = [await kvplay.open(), await db.connect()];
    await db.pipeline([["CONFIG", "SET", "busy-reply-threshold", 10], ["EVAL", "return redis.call('SET', 'kept', 1)", 0]]);
    const endless = failure(db.call("EVAL", "redis.call('SET', 'half', 1) while true do end", 0));
    const counted = other.call("EVAL", "for i = 1, 100000 do redis.call('INCR', 'n') end return redis.call('GET', 'n')", 0);
    const whileRunning = await failure(witness.call("PING"));
    await db.stop();
    return [whileRunning.includes("BUSY"), await endless, await db.call("MGET", "kept", "half"), await counted, await other.call("GET", "n")];
  });
  expect(results).toEqual([true, "StoppedError: kvplay: stopped", ["1", null], "100000", "100000"]);
});

test("stop ends a command that never yields, and keeps the lines of the paste before it", async ({ page }) => {
  const results = await withDb(page, async (db) => {
    const witness = await db.connect();
    await witness.call("SUBSCRIBE", "progress");
    const reached = new Promise((resolve) => witness.onPush(resolve));
    const paste = failure(db.run("SET a 1\nINCR a\nPUBLISH progress 1\nDEBUG POPULATE 9000000\nSET after 1"));
    await reached;
    await sleep(50);
    await db.stop();
    return [await paste, await db.call("GET", "a"), await db.call("DBSIZE")];
  }, { memoryLimit: 1 << 30 });
  expect(results).toEqual(["StoppedError: kvplay: stopped", "2", 1]);
});

test("another connection gets BUSY, and can kill a script", async ({ page }) => {
  const results = await withDb(page, async (db) => {
    const other = await db.connect();
    await db.pipeline([["CONFIG", "SET", "busy-reply-threshold", 50], ["EVAL", "return 1", 0]]);
    const endless = failure(db.call("EVAL", "while true do end", 0));
    return [await failure(other.call("GET", "k")), await other.call("SCRIPT", "KILL"), await endless, await db.call("PING")];
  });
  expect(results).toEqual([expect.stringContaining("BUSY Redis is busy"), "OK", expect.stringContaining("Script killed"), "PONG"]);
});

test("a crashed worker is replaced, with the data and the blocked connections", async ({ page }) => {
  await withDb(page, async (db) => {
    globalThis.waiting = (await db.connect()).call("BLPOP", "jobs", 0);
    for (let i = 0; i < 30; i++) await db.pipeline(Array.from({ length: 1000 }, (_, j) => ["SET", `${i}:${j}`, "x".repeat(400)]));
  });
  const replaced = page.waitForEvent("worker");
  await page.workers()[0].evaluate(() => setTimeout(() => { throw new Error("broken"); }));
  await replaced;
  const results = await withDb(page, async (db) => [await db.call("DBSIZE"), await db.call("RPUSH", "jobs", "a"), await waiting]);
  expect(results).toEqual([30_000, 1, ["jobs", "a"]]);
});

test("too much data and too large a reply are refused, and nothing is lost", async ({ page }) => {
  const results = await withDb(page, async (db) => [
    await db.call("SET", "kept", 1),
    await failure(db.call("SETRANGE", "huge", 500_000_000, "x")),
    await failure(db.call("DEBUG", "POPULATE", 1_000_000_000)),
    await db.call("SETRANGE", "large", 70_000_000, "x"),
    await failure(db.call("GET", "large")),
    await db.run("GET large"),
    await db.call("GET", "kept"),
  ]);
  const [oom, tooLarge] = [expect.stringContaining("ReplyError: OOM"), expect.stringContaining("over 64 MB")];
  expect(results).toEqual(["OK", oom, oom, 70_000_001, tooLarge, tooLarge, "1"]);
});

test("run gives all of a long reply", async ({ page }) => {
  const lines = await withDb(page, async (db) => (await db.run("DEBUG POPULATE 200000\nKEYS *")).split("\n").length);
  expect(lines).toBe(200_001);
});
