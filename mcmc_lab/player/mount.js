// The one way in for every host: the dashboard, a saved page, the static site and a notebook.

/**
 * @typedef {object} Options
 * @property {string} [key] names the player, whose place in the run then outlives it
 * @property {number} [run] names the bytes, which are read again only when it changes
 * @property {number} [visit] each new value sends the player to `step`, or the story to `place`
 * @property {number | null} [step] by default the end
 * @property {boolean} [autoplay]
 * @property {number} [speed] ticks a second, from the menu of speeds
 * @property {boolean} [plain] pictures side by side on any screen, and under them only Play and the timeline
 * @property {boolean} [holdAxes] a new run keeps the axes of the last, as during a drag
 * @property {boolean} [still] pictures alone, with no buttons
 * @property {boolean} [presenting] large type, for a projector
 * @property {boolean} [takesKeys] keys act wherever the focus is
 * @property {(step: number) => string} [link] what "Copy link" copies
 * @property {(step: number | null) => void} [onStep] the player has come to rest; null is the end
 * @property {(name: string, value: HandleValue) => void} [onDrag] without it, a run shows no handles
 * @property {Place} [place]
 * @property {Record<string, string>} [guesses] a story's predictions that were answered before
 * @property {(place: Place) => string} [placeLink] what a story's "Copy link" copies
 * @property {(place: Place, id: string, isLast: boolean) => void} [onPlace] `id` is the beat's
 * @property {(id: string, text: string) => void} [onGuess]
 * @property {Stretch} [stretch]
 * @property {(href: string) => void} [go] opens another page
 * @property {() => void} [onExplore]
 * @property {(route: string) => string} [pageOf] where a story's link to a route leads; without it, there is no link
 * @property {{label: string, href: string} | null} [onward] follows the last beat
 */

/** @type {WeakMap<Element, {view: Player | StoryPlayer, loaded: string}>} */
const mounted = new WeakMap();

/**
 * Shows an encoded scene or story in `element`. Call it again with new bytes or options, or when the theme changes.
 * @type {(element: Element, bytes: Uint8Array, options: Options) => Player | StoryPlayer}
 */
function mount(element, bytes, options) {
  const look = lookOf(element, options.presenting ? 1.5 : 1);
  const loaded = JSON.stringify([options.run, options.holdAxes, look]);
  const before = mounted.get(element);
  const header = before?.loaded === loaded ? null : firstLine(bytes);
  const view = before?.view ?? (header.beats ? new StoryPlayer(options) : new Player(options));
  if (!before) element.replaceChildren(view.root);
  mounted.set(element, { view, loaded });
  view.options = options;
  view.root.classList.toggle("presenting", Boolean(options.presenting));
  if (header) view.load(header, afterFirstLine(bytes), look);
  view.arrive();
  view.root.dataset.run = String(options.run ?? 0);
  return view;
}

/** @param {Element} element */
function unmount(element) {
  mounted.get(element)?.view.close();
  mounted.delete(element);
}

/** The pictures take the height that the page above them leaves. @type {(root: HTMLElement, pageTop: number) => void} */
function fitScreen(root, pageTop) {
  const isStory = root.matches(".story");
  const { top } = (isStory ? root : part(root, ".panels")).getBoundingClientRect();
  root.style.setProperty("--above", `${Math.ceil(top - pageTop)}px`);
  if (isStory) fitStory(root);
}
