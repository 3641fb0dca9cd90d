// A JavaScript cell in the sandbox, which records and autosaves every command, beside the same code in Node on native Redis.
import { createClient } from "redis";
import { openPane, runCode } from "../tests/harness/cell.js";
import { button, run } from "../tests/harness/console.js";
import { timed } from "./report.js";

// The two ways in which people send commands. Each runs in Node and, as text, in a cell.
const atOnce = (client, commands) => Promise.all(commands.map((args) => client.sendCommand(args)));
const inTurn = async (client, commands) => {
  for (const args of commands) await client.sendCommand(args);
};

/** Calls `use` with ways for families.js. They take the commands, and an expression for them, which is a shorter text for a cell. */
export async function withCells(page, port, use) {
  await page.goto("/");
  await run(page, 'EVAL "return 1" 0', "(integer) 1"); // brings the full engine
  const pane = await openPane(page);
  const client = await createClient({ socket: { host: "127.0.0.1", port } }).connect();
  const way = (send) => async (commands, source) => {
    await Promise.all([client.flushAll(), button(page, "Reset").click()]);
    const peer = await timed(() => send(client, commands));
    const [own] = await runCode(pane, `const commands = ${source};
      const start = performance.now();
      await (${send})(redis, commands);
      console.log(performance.now() - start);`);
    return { peer, own: Number(own) };
  };
  try {
    return await use({ "a cell, at once": way(atOnce), "a cell, in turn": way(inTurn) });
  } finally {
    client.destroy();
  }
}
