// The static site's Python: downloading it, and running it in a worker. After any failure it starts again.

import { countdown, download } from "./network.js";

const WORKER_PATIENCE = 60_000; // milliseconds without an answer

export class Checker {
  #files = new Map(); // A retry downloads only the files that are missing.
  #started = null;
  #doing = "";
  #watchers = new Set();

  /** `sizes` gives the bytes of each of the checker's files, by address. */
  constructor(sizes) {
    this.sizes = sizes;
    this.#start().catch(() => {}); // The first request tries again, and reports the cause.
  }

  /** Until the checker has started, `waiting` is told what it is doing. */
  async ask(call, record, request, waiting = () => {}) {
    const started = this.#start();
    if (this.#doing) waiting(this.#doing);
    this.#watchers.add(waiting);
    const send = await started.finally(() => this.#watchers.delete(waiting));
    return send([call, record, JSON.stringify(request)]);
  }

  #start() {
    return (this.#started ??= this.#load().catch((error) => {
      this.#started = null;
      throw new Error(`The checker could not be loaded. ${error.message}`);
    }));
  }

  async #load() {
    await this.#download();
    this.#report("Starting the checker…");
    const files = this.#files;
    this.#files = new Map(); // If the worker fails, a file may be at fault.
    const send = startWorker(files.get("worker.js"), () => (this.#started = null));
    await send(files);
    this.#doing = "";
    return send;
  }

  async #download() {
    const total = Math.ceil(Object.values(this.sizes).reduce((a, b) => a + b) / 1e6);
    let bytes = 0;
    const received = (more) => this.#report(`Downloading the checker… ${Math.floor((bytes += more) / 1e6)} of ${total} MB.`);
    received(0);
    // One file at a time leaves the browser's other connections free for questions.
    for (const [address, size] of Object.entries(this.sizes)) {
      if (this.#files.has(address)) received(size);
      else this.#files.set(address, await download(address, {}, received));
    }
  }

  #report(doing) {
    if (doing !== this.#doing) for (const watcher of this.#watchers) watcher(doing);
    this.#doing = doing;
  }
}

/** Returns a function that sends the worker a message and awaits its answer. `ended` is called if it fails. */
function startWorker(script, ended) {
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), { type: "module" });
  const waiting = []; // The worker answers in the order that it was asked.
  const silence = countdown(WORKER_PATIENCE, () => fail("Python stopped answering."));
  function fail(cause) {
    silence.stop();
    worker.terminate();
    ended();
    for (const { reject } of waiting.splice(0)) reject(new Error(cause));
  }
  worker.onerror = (event) => {
    event.preventDefault();
    console.error(event.message);
    fail("A file is damaged, or this browser cannot run Python.");
  };
  worker.onmessage = ({ data }) => {
    const { resolve, reject } = waiting.shift();
    if (waiting.length) silence.restart();
    else silence.stop();
    return data.error ? reject(new Error(data.error)) : resolve(data);
  };
  return (message) =>
    new Promise((resolve, reject) => {
      if (!waiting.length) silence.restart();
      waiting.push({ resolve, reject });
      worker.postMessage(message);
    });
}
