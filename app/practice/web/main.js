// Shows the page that the address names.

import { linkFrom } from "./choosing.js";
import { cliffPage } from "./cliff.js";
import { el, heading, latestOnly } from "./dom.js";
import { iterationPage } from "./iteration.js";
import { questionPage } from "./question.js";
import { topicsPage } from "./topics.js";
import { exported, fetchJson, served } from "./transport.js";

const main = document.querySelector("main");

const notice = (title, text) =>
  el("div", {}, heading(title), el("p", {}, text), el("p", {}, el("a", { href: "#/" }, "Choose a topic")));

async function pageFor(app, hash) {
  try {
    const [name, ...parts] = hash.replace(/^#\/?/, "").split("/").map(decodeURIComponent);
    if (name === "") return topicsPage(app);
    if (name === "q-iteration") return iterationPage(app);
    if (name === "cliff") return cliffPage(app);
    const link = name === "question" && linkFrom(app.catalog, parts);
    return link ? await questionPage(app, link) : notice("No such question", "This link names nothing in this quiz.");
  } catch (error) {
    return notice("This page could not be opened", error.message);
  }
}

function show(page) {
  main.replaceChildren(page);
  document.title = `${page.querySelector("h1").textContent} · Bellmark`;
  const tabs = [...document.querySelectorAll("nav a")];
  const current = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) tab.setAttribute("aria-current", tab === current ? "page" : "false");
}

async function start() {
  const catalog = await fetchJson("catalog.json");
  const app = { catalog, python: catalog.exported ? exported(catalog) : served() };
  const load = latestOnly(() => pageFor(app, location.hash));
  addEventListener("hashchange", async () => {
    const page = await load();
    if (!page) return;
    show(page);
    scrollTo(0, 0);
    page.querySelector("h1").focus({ preventScroll: true });
  });
  const page = await load();
  if (page) show(page);
}

start().catch((error) => show(notice("The quiz could not start", error.message)));
