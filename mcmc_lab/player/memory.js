// What this browser remembers between visits.

const MEMORY_PREFIX = "mcmc-lab:";
const MEMORY_EVENT = "mcmc-lab:memory";
const PROGRESS = ["answers", "stories", "finished"]; // each holds an entry for a route

/** A browser may refuse storage, as in a sandboxed frame. Nothing is remembered then. @type {(name: string) => any} */
function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(MEMORY_PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/** @type {(name: string, value: any) => boolean} whether it was stored */
function remember(name, value) {
  try {
    localStorage.setItem(MEMORY_PREFIX + name, JSON.stringify(value));
  } catch {
    return false;
  }
  return window.dispatchEvent(new Event(MEMORY_EVENT));
}

/** Sets one route's entry, or removes it by `undefined`. @type {(name: string, route: string, value: any) => boolean} */
function rememberOf(name, route, value) {
  return remember(name, { ...recall(name), [route]: value });
}

/** Leaves the browser as the next learner on a shared computer should find it. */
function forgetProgress() {
  for (const name of PROGRESS) remember(name, {});
}

/** The words that a menu puts after a lesson's name. @type {(route: string) => string} */
function progressMark(route) {
  const answers = Object.values(recall("answers")?.[route]?.exercises ?? {});
  const solved = answers.filter((answer) => answer.right).length;
  return [recall("finished")?.[route] && "✓", solved && `${solved} solved`].filter(Boolean).join(" ");
}
