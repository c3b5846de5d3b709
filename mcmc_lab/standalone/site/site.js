// Runs a page of the static site. The address holds the view, the beat or scenario, and the workshop's stop.

const main = part(document, "main");
const pageRoute = main.dataset.route;
const opened = new URLSearchParams(location.search);
const isEmbedded = opened.get("embed") === "1";
let isPresenting = opened.get("present") === "1";
let views = 0;

/** @type {Map<string, (html: string) => void>} */
const awaited = new Map();

/** The files in runs/ call this. @type {(name: string, html: string) => void} */
function received(name, html) {
  awaited.get(name)?.(html);
}

/** @type {(name: string) => Promise<string>} */
function loadPiece(name) {
  return new Promise((resolve) => {
    awaited.set(name, resolve);
    const onerror = () => resolve('<p class="warning">This part could not be loaded. Check the connection, and reload.</p>');
    document.head.append(Object.assign(document.createElement("script"), { src: `runs/${name.replace("/", ".")}.js`, onerror }));
  });
}

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
function every(selector, root = document) {
  return [...root.querySelectorAll(selector)].map((element) => /** @type {HTMLElement} */ (element));
}

/** A link to another page, which keeps presenter mode as it is here. @param {string} href */
function presented(href) {
  const address = new URL(href, location.href);
  if (isPresenting) address.searchParams.set("present", "1");
  else address.searchParams.delete("present");
  return address.href;
}

async function showStory() {
  const [story, explore] = [part(document, "#story"), part(document, "#explore")];
  story.hidden = false;
  if (explore) explore.hidden = true;
  every("#run .host").forEach(unmount);
  rewriteAddress({ scenario: null });
  const tour = part(document, ".tour:not([hidden])");
  const view = await showEmbedded(part(story, ".host"), {
    ...bookmarked(pageRoute, isPresenting),
    visit: ++views,
    presenting: isPresenting,
    stretch: tour && JSON.parse(tour.dataset.stretch),
    go: (href) => location.assign(presented(href)),
    onExplore: explore && !isEmbedded ? () => showExplore(null) : undefined,
    pageOf: isEmbedded ? undefined : (route) => `${route}.html`,
    ...(isEmbedded && { onward: null, placeLink: undefined }),
  });
  fitScreen(view.root, main.getBoundingClientRect().top);
}

/** @param {number | null} step */
async function showExplore(step) {
  const [run, menu, visit] = [part(document, "#run"), part(document, "#scenario"), ++views];
  [part(document, "#story").hidden, part(document, "#explore").hidden] = [true, false];
  unmount(part(document, "#story .host"));
  rewriteAddress({ view: "explore", beat: null, drag: null, step, scenario: menu.value, play: null });
  const html = await loadPiece(`${pageRoute}/run-${menu.value}`);
  if (visit !== views) return; // another choice was made meanwhile
  every(".host", run).forEach(unmount);
  run.innerHTML = html;
  const [host, ...stills] = every(".host", run);
  stills.forEach((still) => showEmbedded(still));
  if (!host) return;
  const view = await showEmbedded(host, {
    step,
    autoplay: opened.get("play") === "1" && visit === 1,
    presenting: isPresenting,
    takesKeys: isPresenting,
    link: (paused) => linkToShare({ step: paused }),
    onStep: (paused) => rewriteAddress({ step: paused }),
  });
  fitScreen(view.root, main.getBoundingClientRect().top);
}

/** Shows what the address asks for. */
function followAddress() {
  const query = new URLSearchParams(location.search);
  document.body.classList.toggle("projector", isPresenting && pageRoute !== "workshop");
  for (const link of /** @type {HTMLAnchorElement[]} */ (every("a.stop"))) {
    link.href = presented(link.href);
  }
  if (query.get("view") === "explore" && part(document, "#explore") && !isEmbedded) showExplore(wholeNumberIn(query, "step"));
  else if (part(document, "#story")) showStory();
}

/** An open section describes the chosen scenario's run. @param {HTMLDetailsElement} section */
async function fillSection(section) {
  const body = part(section, "[data-piece]");
  if (!body || !section.open) return;
  const name = body.dataset.piece + ("ofRun" in body.dataset ? `-${part(document, "#scenario").value}` : "");
  if (name === body.dataset.shown) return;
  body.dataset.shown = name;
  every(".host", body).forEach(unmount);
  body.replaceChildren();
  const html = await loadPiece(name);
  if (name !== body.dataset.shown) return; // another choice was made meanwhile
  body.innerHTML = html;
  every(".host", body).forEach((host) => showEmbedded(host));
}

function prepareExplore() {
  const menu = part(document, "#scenario");
  for (const option of menu.options) if (option.value === opened.get("scenario")) option.selected = true;
  const sections = /** @type {HTMLDetailsElement[]} */ (every("#explore > details"));
  menu.onchange = () => {
    showExplore(null);
    sections.forEach(fillSection);
  };
  part(document, "#to-story").onclick = showStory;
  for (const section of sections) {
    section.addEventListener("toggle", () => fillSection(section));
    section.open = (opened.get("open") ?? "").split(" ").includes(section.id);
  }
  const place = part(document, "[data-exercises]");
  const { sheet, noTasks, solutions } = JSON.parse(place.dataset.exercises);
  const hideSolutions = !solutions || opened.get("solutions") === "0";
  const link = () => linkToShare({ open: "exercises" });
  place.append(new Exercises(sheet, { noTasks, hideSolutions, link, reachOtherPages }).root);
}

/** @param {"tell" | "forget"} request */
function reachOtherPages(request) {
  const routes = every("[data-progress]").map((link) => link.dataset.progress ?? "");
  return reachPages(routes.filter((route) => route !== pageRoute), request);
}

function showChosenPath() {
  const chosen = part(document, "[name=path]:checked")?.value;
  for (const guide of every("[data-path]")) guide.hidden = guide.dataset.path !== chosen;
}

function setUpPage() {
  document.body.classList.toggle("embedded", isEmbedded);
  for (const bar of every("[data-tour]")) bar.hidden = bar.dataset.tour !== opened.get("tour");
  if (part(document, "#explore")) prepareExplore();
  if (part(document, "#opening")) showEmbedded(part(document, "#opening .host"));
  for (const box of /** @type {HTMLInputElement[]} */ (every("#presenter"))) {
    box.checked = isPresenting;
    box.onchange = () => {
      isPresenting = box.checked;
      rewriteAddress({ present: isPresenting ? 1 : null });
      box.blur(); // so that the keys go to the picture
      followAddress();
    };
  }
  main.addEventListener("change", showChosenPath);
  addEventListener("pageshow", showChosenPath);
  addEventListener(MEMORY_EVENT, () => showProgress(main));
  if (pageRoute) part(document, "#menu").ontoggle = () => reachOtherPages("tell");
  else addEventListener("pageshow", () => reachOtherPages("tell"));
  showChosenPath();
  showProgress(main);
  followAddress();
}

if (!answerIfAsked(pageRoute)) setUpPage();
