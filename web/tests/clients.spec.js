// Client libraries, with their default options, against `kvplay resp`.
import { once } from "node:events";
import { test as base, expect } from "@playwright/test";
import Redis from "ioredis";
import { createClient } from "redis";
import { startListening } from "./harness/server.js";

const test = base.extend({
  url: async ({}, use) => {
    const server = await startListening("resp");
    await use(server.url);
    await server.stop();
  },
});

test("node-redis works", async ({ url }) => {
  const db = await createClient({ url }).connect();
  const listener = await db.duplicate().connect();
  expect(await db.get("none")).toBeNull();
  expect(await db.multi().hSet("user", { name: "Анна" }).zAdd("board", { score: 1.5, value: "ann" }).exec()).toEqual([1, 1]);
  expect({ ...(await db.hGetAll("user")) }).toEqual({ name: "Анна" });
  expect(await db.zRangeWithScores("board", 0, -1)).toEqual([{ score: 1.5, value: "ann" }]);
  expect(await db.eval("return redis.call('INCRBY', KEYS[1], 7)", { keys: ["n"] })).toBe(7);
  await expect(db.incr("user")).rejects.toThrow(/^WRONGTYPE/);

  const job = listener.blPop("jobs", 0);
  await db.rPush("jobs", "a");
  expect(await job).toEqual({ key: "jobs", element: "a" });

  const heard = [];
  await listener.subscribe("news", (message) => heard.push(message));
  await db.publish("news", "hello");
  await expect.poll(() => heard).toEqual(["hello"]);
  await Promise.all([db.close(), listener.close()]);
});

test("ioredis works", async ({ url }) => {
  const db = new Redis(url);
  const listener = db.duplicate();
  await Promise.all([once(db, "ready"), once(listener, "ready")]);
  expect(await db.get("none")).toBeNull();
  expect(await db.multi().hset("user", { name: "Анна" }).zadd("board", 1.5, "ann").exec()).toEqual([
    [null, 1],
    [null, 1],
  ]);
  expect(await db.hgetall("user")).toEqual({ name: "Анна" });
  expect(await db.zscore("board", "ann")).toBe("1.5");
  db.defineCommand("addSeven", { numberOfKeys: 1, lua: "return redis.call('INCRBY', KEYS[1], 7)" });
  expect([await db.addSeven("n"), await db.addSeven("n")]).toEqual([7, 14]);
  await expect(db.incr("user")).rejects.toThrow(/^WRONGTYPE/);

  const job = listener.blpop("jobs", 0);
  await db.rpush("jobs", "a");
  expect(await job).toEqual(["jobs", "a"]);

  await listener.subscribe("news");
  const heard = once(listener, "message");
  await db.publish("news", "hello");
  expect(await heard).toEqual(["news", "hello"]);
  await Promise.all([db.quit(), listener.quit()]);
});
