// Downloads the worker's script and an engine. Both are kept, so starting a new
// worker after Stop or a crash needs no network.

export type Build = "core" | "full";

export interface Program {
  readonly script: string;
  readonly module: WebAssembly.Module;
}

let script: Promise<string> | undefined;

/** In the npm package, the user's bundler has said where each file is. */
export const urlOf = (asset: Asset): URL => (PACKAGED ? new URL(asset.url) : new URL(asset.url, import.meta.url));

export async function get(asset: Asset): Promise<Response> {
  const response = await fetch(urlOf(asset));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  return response;
}

/** A worker can't be started from another origin's URL, but it can from a Blob. */
async function loadScript(): Promise<string> {
  try {
    const source = await (await get(ASSETS.worker)).text();
    return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  } catch (error) {
    script = undefined;
    throw error;
  }
}

async function loadModule(asset: Asset, progress: (loaded: number) => void): Promise<WebAssembly.Module> {
  const response = await get(asset);
  // The browser caches compiled code only for the response itself, so a copy does the counting.
  const reader = response.clone().body!.getReader();
  const count = async (): Promise<void> => {
    for (let loaded = 0, chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      progress((loaded += chunk.value.length));
    }
  };
  // Streaming needs the right type, which a plain file host may not know.
  const isTyped = response.headers.get("content-type") === "application/wasm";
  const compiled = isTyped ? WebAssembly.compileStreaming(response) : response.arrayBuffer().then((bytes) => WebAssembly.compile(bytes));
  const [module] = await Promise.all([compiled, count()]);
  return module;
}

export async function load(build: Build, progress: (loaded: number) => void): Promise<Program> {
  const [url, module] = await Promise.all([(script ??= loadScript()), loadModule(ASSETS[build], progress)]);
  return { script: url, module };
}
