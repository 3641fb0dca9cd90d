// Runs the editor's Lua as one line at a prompt.
import type { Entry, Sandbox } from "../runtime/types";
import type { Ending, Job, Screen } from "./run";

/** `args` is what follows the script in EVAL. A library of functions is loaded instead. */
export function runLua(sandbox: Sandbox, connection: string, script: string, args: string, screen: Screen): Job {
  const quoted = `"${script.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const line = script.startsWith("#!lua name=") ? `FUNCTION LOAD REPLACE ${quoted}` : `EVAL ${quoted} ${args.trim() || "0"}`;
  const show = (entries: readonly Entry[]): Ending => {
    const answer = entries.find(({ kind }) => kind !== "command");
    if (!answer) return { message: "code.stopped" };
    screen.print(answer.text, answer.kind !== "reply");
    if (answer.kind === "reply") return { message: "code.done", args: { n: 1 } };
    const place = Number(/user_(?:script|function):(\d+)/.exec(answer.text)?.[1]);
    return place ? { message: "code.failedAt", args: { line: place }, line: place } : { message: "code.failed" };
  };
  return { ended: sandbox.submit(line, connection).then(show), stop: () => void sandbox.stop() };
}
