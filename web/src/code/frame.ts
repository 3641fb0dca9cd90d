// The script of a cell's frame. It starts a worker from the text that its parent sends,
// and that worker inherits the frame's opaque origin and its policy of no network.

// Outside a sandbox, this page would lend kvplay's origin to whoever framed it.
if (origin === "null") {
  addEventListener("message", ({ source, data, ports }: MessageEvent<string>) => {
    if (source !== parent || ports.length !== 1) return;
    const worker = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
    worker.postMessage(undefined, [...ports]);
  });
}
