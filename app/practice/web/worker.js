// Runs Bellmark's Python under Pyodide, away from the page so that typing never waits for it.

import createPyodideModule from "./pyodide/pyodide.asm.js";
import { loadPyodide } from "./pyodide/pyodide.js";

async function start() {
  const indexURL = new URL("pyodide/", import.meta.url).href;
  const [pyodide, packed] = await Promise.all([
    loadPyodide({ indexURL, createPyodideModule }),
    fetch("bellmark.zip", { cache: "no-cache" }).then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(packed, "zip");
  return pyodide.pyimport("bellmark.app.practice.in_browser").respond;
}

const started = start();
started.then(
  () => postMessage("ready"),
  (error) => {
    console.error(error);
    postMessage("failed");
  },
);

onmessage = async ({ data }) => {
  const respond = await started;
  try {
    postMessage(JSON.parse(respond(...data)));
  } catch (error) {
    console.error(error);
    postMessage({ error: "The checker failed on this one. Please try another." });
  }
};
