// Two ways to reach the same Python: a server, or a worker in this browser.
// Each gives `open(link)` → { html, hintCount, hints(count), ask(call, request) }, and `demo(name, request)`.

async function fetched(address, options) {
  const response = await fetch(address, { cache: "no-cache", ...options }).catch(() => {
    throw new Error("The quiz could not be reached. Check your connection and try again.");
  });
  if (response.ok) return response;
  if (response.status === 413) throw new Error("That answer is too long to check.");
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server answered with error ${response.status}.`);
}

export const fetchJson = async (address, options) => (await fetched(address, options)).json();

async function fetchGzippedJson(address) {
  const { body } = await fetched(address);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

export function served() {
  const post = (call, body) =>
    fetchJson(`api/${call}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
  return {
    isReady: () => true,
    demo: (name, request) => post(name, { request }),
    async open(question) {
      const ask = (call, request) => post(call, { question, request });
      const hints = async (count) => (await ask("hints", { count })).hints;
      return { ...(await ask("question", {})), ask, hints };
    },
  };
}

export function exported(catalog) {
  let python = startPython();
  const ask = (call, record, request) => {
    if (python.failed) python = startPython();
    return python.ask(call, record, request);
  };
  const files = new Map();
  return {
    isReady: () => python.ready,
    demo: (name, request) => ask(name, "", request),
    async open(link) {
      const { file } = catalog.topics.find(({ id }) => id === link.topic).forms.find(({ id }) => id === link.form);
      if (!files.has(file)) files.set(file, await fetchGzippedJson(file));
      const { html, hints, record } = files.get(file)[link.seed];
      return {
        html,
        hintCount: hints.length,
        hints: async (count) => hints.slice(0, count),
        ask: (call, request) => ask(call, record, request),
      };
    },
  };
}

function startPython() {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const waiting = []; // The worker answers in the order that it was asked.
  const python = {
    ready: false,
    failed: false,
    ask: (call, record, request) =>
      new Promise((resolve, reject) => {
        waiting.push({ resolve, reject });
        worker.postMessage([call, record, JSON.stringify(request)]);
      }),
  };
  const fail = () => {
    python.failed = true;
    worker.terminate();
    const error = new Error("The checker could not be loaded. Check your connection and try again.");
    for (const { reject } of waiting.splice(0)) reject(error);
  };
  worker.onerror = fail;
  worker.onmessage = ({ data }) => {
    if (data === "failed") return fail();
    if (data === "ready") return (python.ready = true);
    const { resolve, reject } = waiting.shift();
    return data.error ? reject(new Error(data.error)) : resolve(data);
  };
  return python;
}
