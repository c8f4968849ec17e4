// Runs Bellmark's Python under Pyodide, away from the page so that typing never waits for it.
// The first message holds the files, which the page has downloaded. Each later one is a call.

async function start(files) {
  const script = (name) => import(URL.createObjectURL(new Blob([files.get(name)], { type: "text/javascript" })));
  // Pyodide waits for ever if it cannot fetch or compile its .wasm. So it gets a tested copy, of the right type.
  if (!WebAssembly.validate(await files.get("pyodide/pyodide.asm.wasm").arrayBuffer())) throw new Error("bad .wasm");
  self.fetch = async (address) =>
    new Response(files.get(new URL(address).pathname.slice(1)), { headers: { "Content-Type": "application/wasm" } });
  const { loadPyodide } = await script("pyodide/pyodide.js");
  const { default: createPyodideModule } = await script("pyodide/pyodide.asm.js");
  const pyodide = await loadPyodide({ indexURL: `${location.origin}/pyodide/`, createPyodideModule });
  pyodide.unpackArchive(await files.get("bellmark.zip").arrayBuffer(), "zip");
  const { respond } = pyodide.pyimport("bellmark.app.practice.in_browser");
  onmessage = ({ data }) => {
    try {
      postMessage(JSON.parse(respond(...data)));
    } catch (error) {
      if (!(error instanceof pyodide.ffi.PythonError)) throw error;
      console.error(error);
      postMessage({ error: "The checker failed on this one. Please try another." });
    }
  };
}

// An error that is thrown or reported here reaches the page, which then replaces this worker.
onmessage = ({ data }) => start(data).then(() => postMessage({}), reportError);
