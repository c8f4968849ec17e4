// Two ways to reach the same Python: a server, or a worker in this browser. Each gives
//   open(link) → { html, fingerprint, hintCount, hints(count), ask(call, request, waiting) },
//   demo(name, request, waiting), and
//   offlineTopics(), the catalog's topics with only the forms that open without the network.

import { Checker } from "./checker.js";
import { download, json } from "./network.js";

export function served() {
  const headers = { "Content-Type": "application/json" };
  const post = (call, body) => download(`api/${call}`, { method: "POST", headers, body: JSON.stringify(body) }).then(json);
  return {
    offlineTopics: () => [],
    demo: (name, request) => post(name, { request }),
    async open(question) {
      const ask = (call, request) => post(call, { question, request });
      const hints = async (count) => (await ask("hints", { count })).hints;
      return { ...(await ask("question", {})), ask, hints };
    },
  };
}

export function exported(catalog) {
  const checker = new Checker(catalog.checker);
  const files = new Map();
  const unzip = (blob) => blob.stream().pipeThrough(new DecompressionStream("gzip"));
  return {
    offlineTopics: () =>
      catalog.topics
        .map((topic) => ({ ...topic, forms: topic.forms.filter(({ file }) => files.has(file)) }))
        .filter(({ forms }) => forms.length),
    demo: (name, request, waiting) => checker.ask(name, "", request, waiting),
    async open(link) {
      const { file } = catalog.topics.find(({ id }) => id === link.topic).forms.find(({ id }) => id === link.form);
      if (!files.has(file)) files.set(file, await download(file).then(unzip).then(json));
      const { hints, record, ...page } = files.get(file)[link.seed];
      return {
        ...page,
        hintCount: hints.length,
        hints: async (count) => hints.slice(0, count),
        ask: (call, request, waiting) => checker.ask(call, record, request, waiting),
      };
    },
  };
}
