// What every page needs of the browser: its address, its history and the menu's marks of progress.

let lastVisit = "";
/** @type {string[]} */
let routes = [];
const marks = document.head.appendChild(document.createElement("style"));

function markProgress() {
  const rules = routes.filter(progressMark).map(
    (route) => `[class*="st-key-menu"] a:is([href$="${route}"], [href*="${route}?"]) p::after { content: " ${progressMark(route)}"; }`,
  );
  marks.textContent = rules.join("\n");
}
addEventListener(MEMORY_EVENT, markProgress);

/** The pages that Back and Forward have reached since the last link was followed. @type {Set<string>} */
const passed = new Set();
addEventListener("popstate", () => passed.add(location.pathname));
addEventListener("click", () => followsLink() && passed.clear(), true);

// Streamlit adds a step to the history when a tool writes its address, so Back would not leave the page.
// It adds one too when a page arrives after Back has gone past it, and gives it the later page's settings.
history.pushState = function (state, unused, url) {
  const { pathname } = new URL(url ?? "", location.href);
  const samePage = pathname === location.pathname;
  if (!samePage && passed.has(pathname)) return;
  const method = samePage && !followsLink() ? "replaceState" : "pushState";
  History.prototype[method].call(history, state, unused, url);
};

/** An earlier version kept a room's address with the page's name that it was copied with. */
function correctKeptRoom() {
  const [, base, page] = recall("room")?.match(/^(.+\/\/.+)\/(\w+)$/) ?? [];
  if (routes.includes(page) && !location.href.startsWith(`${base}/${page}/`)) remember("room", base);
}

function followsLink() {
  return window.event?.type === "click" && window.event.composedPath().some((node) => node instanceof HTMLAnchorElement);
}

/**
 * @param {Component<{story: string, visit: number, manner: Record<string, string>, routes: string[],
 *   room: string | null, wantsRoom: boolean}>} component
 */
export default function ({ data, setTriggerValue }) {
  const { story, manner, room } = data;
  const visit = `${story} ${data.visit}`;
  if (story && visit !== lastVisit && location.pathname.endsWith(story)) {
    const query = new URLSearchParams(location.search);
    const place = query.get("view") === "story" || query.has("beat") ? ["beat", "step", "drag"] : [];
    history.replaceState(history.state, "", `?${new URLSearchParams({ view: "story", ...manner })}`);
    rewriteAddress(Object.fromEntries(place.map((key) => [key, query.get(key)])));
  }
  [lastVisit, routes] = [visit, data.routes];
  markProgress();
  correctKeptRoom();
  if (room !== null) remember("room", room);
  else if (data.wantsRoom && recall("room")) setTriggerValue("room", recall("room"));
}
