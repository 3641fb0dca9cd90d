// The course follows the theme and the text size that were chosen in the sandbox.
import { load } from "./sandbox/chosen";

const { theme = "auto", large = false } = load();
Object.assign(document.documentElement.dataset, { theme, large });
for (const widget of document.querySelectorAll("kv-play")) widget.setAttribute("theme", theme);
