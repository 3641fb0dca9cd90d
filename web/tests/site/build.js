// A small course site, built by a real generator. It has its own packages, which only the tests need.
import { fileURLToPath } from "node:url";
import Eleventy from "@11ty/eleventy";
import syntaxHighlight from "@11ty/eleventy-plugin-syntaxhighlight";

/** Returns the HTML of the site's one page, which loads the widget from `host`. */
export async function buildPage(host) {
  const config = (site) => {
    site.addPlugin(syntaxHighlight);
    site.addGlobalData("host", host);
  };
  const input = fileURLToPath(new URL("pages", import.meta.url));
  const [{ content }] = await new Eleventy(input, undefined, { quietMode: true, configPath: false, config }).toJSON();
  return content;
}
