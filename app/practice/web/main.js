// Shows the page that the address names.

import { cliffPage } from "./cliff.js";
import { el, failure, heading, latestOnly } from "./dom.js";
import { iterationPage } from "./iteration.js";
import { linkedPage, noSuchQuestion } from "./links.js";
import { download, json } from "./network.js";
import { watchProgress } from "./progress.js";
import { topicsPage } from "./topics.js";
import { exported, served } from "./transport.js";

const PAGES = new Map([["", topicsPage], ["q-iteration", iterationPage], ["cliff", cliffPage], ["question", linkedPage]]);
const main = document.querySelector("main");
let app = null;

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

const loadPage = latestOnly(async () => {
  try {
    const catalog = app?.catalog ?? (await download("catalog.json").then(json));
    app ??= { catalog, python: catalog.exported ? exported(catalog) : served() };
    const [name, ...parts] = location.hash.replace(/^#\/?/, "").split("/").map(decoded);
    return await (PAGES.get(name)?.(app, parts) ?? noSuchQuestion("This link names nothing in this quiz."));
  } catch (error) {
    return el("div", {}, heading("This page could not be opened"), failure(error, navigate));
  }
});

async function showPage() {
  main.setAttribute("aria-busy", true);
  const page = await loadPage();
  if (!page) return null;
  main.removeAttribute("aria-busy");
  main.replaceChildren(page);
  document.title = `${page.querySelector("h1").textContent} · Bellmark`;
  const tabs = [...document.querySelectorAll("nav a")];
  const current = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) tab.setAttribute("aria-current", tab === current ? "page" : "false");
  return page;
}

async function navigate() {
  const page = await showPage();
  if (!page) return;
  scrollTo(0, 0);
  page.querySelector("h1").focus({ preventScroll: true });
}

addEventListener("hashchange", navigate);
watchProgress(() => main.firstElementChild.dispatchEvent(new Event("catchup")));
showPage();
