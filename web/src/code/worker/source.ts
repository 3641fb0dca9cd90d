// Turns a cell's text into a module that the browser can import. A worker has no import
// map, so each module's name is replaced by the URL of a Blob. Every line keeps its number.
import { parse, type Token, tokTypes } from "acorn";

export interface Source {
  readonly url: string;
  /** Whether it mentions the name `redis`. If not, no connection is made for it. */
  readonly usesRedis: boolean;
}

/** A fault that is found before the code runs. */
export type SourceError = SyntaxError & { loc: { line: number } };

const moduleUrl = (text: string): string => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));

/** Makes a module that exports what the global `require` gives for a name. */
function bridge(name: string, exports: object): string {
  const names = Object.keys(exports).filter((each) => each !== "default");
  return moduleUrl(`const all = require(${JSON.stringify(name)}); export default all; export const { ${names.join()} } = all;`);
}

export function compile(code: string, require: (name: string) => object): Source {
  const tokens: (Token & { value?: unknown })[] = [];
  const { body } = parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true, onToken: tokens });
  const statements = new Map(body.flatMap((node) => ("source" in node && node.source ? [[node.source.start, node]] : [])));
  let text = "";
  let copied = 0;
  for (const [i, token] of tokens.entries()) {
    const statement = statements.get(token.start);
    const isDynamic = token.type === tokTypes.string && tokens[i - 1]?.type === tokTypes.parenL && tokens[i - 2]?.value === "import";
    if (!statement && !isDynamic) continue;
    const name = String(token.value);
    try {
      const exports = require(name);
      for (const wanted of statement?.type === "ImportDeclaration" ? statement.specifiers : []) {
        const member = wanted.type === "ImportSpecifier" && wanted.imported.type === "Identifier" ? wanted.imported.name : "default";
        if (member !== "default" && !(member in exports)) throw new SyntaxError(`"${name}" has no export named ${member} here`);
      }
      text += code.slice(copied, token.start) + JSON.stringify(bridge(name, exports));
      copied = token.end;
    } catch (error) {
      throw Object.assign(error as SourceError, { loc: token.loc?.start });
    }
  }
  return {
    url: moduleUrl(text + code.slice(copied)),
    usesRedis: tokens.some(({ type, value }) => type === tokTypes.name && value === "redis"),
  };
}
