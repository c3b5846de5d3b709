// Opened from disk, Firefox gives each file a memory of its own. A page reaches the others' by opening each in a
// hidden frame, whose name is the request. Every page is the authority on its own route's entries.

const FRAME_NAMES = { tell: "mcmc-lab:tell", forget: "mcmc-lab:forget" };
const FRAME_PATIENCE = 30_000; // milliseconds; a page that is missing never answers
const isFromDisk = location.protocol === "file:";

/** @type {(route: string) => boolean} whether this page was opened only to be asked */
function answerIfAsked(route) {
  if (!isFromDisk || parent === window || !Object.values(FRAME_NAMES).includes(window.name)) return false;
  if (window.name === FRAME_NAMES.forget) forgetProgress();
  const entries = PROGRESS.map((name) => [name, recall(name)?.[route]]);
  parent.postMessage({ entries, asker: recall("asker") }, "*");
  return true;
}

/** @type {(route: string, request: "tell" | "forget") => Promise<{entries: [string, any][], asker: number}>} */
function askPage(route, request) {
  const frame = Object.assign(document.createElement("iframe"), { name: FRAME_NAMES[request], src: `${route}.html`, hidden: true });
  const done = new AbortController();
  return new Promise((resolve, reject) => {
    addEventListener("message", ({ source, data }) => source === frame.contentWindow && resolve(data), { signal: done.signal });
    setTimeout(() => reject(new Error(`${route}.html did not open`)), FRAME_PATIENCE);
    document.body.append(frame);
  }).finally(() => {
    done.abort();
    frame.remove();
  });
}

/**
 * Copies what the pages of `routes` remember into this page's memory, having them forget it first if asked.
 * @type {(routes: string[], request: "tell" | "forget") => Promise<void>}
 */
async function reachPages([first, ...rest], request) {
  if (!isFromDisk) return;
  remember("asker", Math.random());
  /** @param {string} route */
  const copyFrom = async (route) => {
    const { entries, asker } = await askPage(route, request);
    for (const [name, entry] of entries) rememberOf(name, route, entry);
    return asker;
  };
  // A page that sees this one's number shares its memory, as all do in Chromium.
  const one = copyFrom(first);
  if ((await one.catch(() => 0)) === recall("asker")) return;
  const copies = [one, ...rest.map(copyFrom)];
  await Promise.allSettled(copies); // a missing page must not cut the others short
  await Promise.all(copies);
}
