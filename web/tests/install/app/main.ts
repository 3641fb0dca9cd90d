import { open } from "kvplay";
import "kvplay/embed";

const db = await open();
const printed: string = await db.run('SET name "Ann Lee"');
// A script takes the full engine, which the bundler must have copied too.
const name = await db.call("EVAL", "return redis.call('GET', KEYS[1])", 1, "name");
document.querySelector("output")!.textContent = `${printed} ${name}`;

// @ts-expect-error: the package is typed
export const misuse = () => db.run(42);
