// The course follows the theme and the text size that were chosen in the sandbox.
import { loadSettings } from "./sandbox/storage";

const { theme = "auto", large = false } = loadSettings();
Object.assign(document.documentElement.dataset, { theme, large });
