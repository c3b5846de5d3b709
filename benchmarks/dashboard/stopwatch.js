// Loaded before the page's own scripts. All times are in milliseconds, by the page's clock.

const PATIENCE = 120_000;
const nextFrame = () => new Promise(requestAnimationFrame);

/** @returns {string | undefined} the run that the player has drawn */
function shownRun() {
  const host = [...document.querySelectorAll(":is([class*=st-key-player-], [class*=st-key-story-]) *")].find(({ shadowRoot }) => shadowRoot);
  return (host?.shadowRoot ?? document).querySelector(".player")?.getAttribute("data-run") ?? undefined;
}

/** When a new run has been drawn, and the frame that holds it is over. */
async function nextPicture() {
  const [before, began] = [shownRun(), performance.now()];
  while (shownRun() === before) {
    if ((await nextFrame()) > began + PATIENCE) throw new Error(`No new picture at ${location.href}`);
  }
  await nextFrame();
  return performance.now();
}

const stopwatch = {
  firstPicture: nextPicture(),
  /** From the last press of Enter, or move of a held handle, to the picture that it brought. */
  change: Promise.resolve(NaN),
  /** For each click or drag in a story, until the frame that shows it has been painted. @type {number[]} */
  redraws: [],
  /** @param {number} seconds */
  async framesASecond(seconds) {
    const began = await nextFrame();
    let [frames, now] = [0, began];
    for (; now < began + 1000 * seconds; frames++) now = await nextFrame();
    return (1000 * frames) / (now - began);
  },
};

addEventListener(
  "keydown",
  ({ key, timeStamp }) => {
    if (key === "Enter") stopwatch.change = nextPicture().then((drawn) => drawn - timeStamp);
  },
  true,
);

/** @type {(event: Event, selector: string) => boolean} */
const within = (event, selector) => event.composedPath().some((node) => node instanceof Element && node.matches(selector));

addEventListener(
  "pointermove",
  (event) => {
    if (event.buttons && within(event, ".player:not(.story) .handle")) stopwatch.change = nextPicture().then((drawn) => drawn - event.timeStamp);
  },
  true,
);

for (const type of ["click", "pointermove"]) {
  addEventListener(type, async (event) => {
    if (!within(event, ".story") || (type === "pointermove" && !(/** @type {PointerEvent} */ (event).buttons))) return;
    await nextFrame();
    await new Promise((painted) => setTimeout(painted));
    stopwatch.redraws.push(performance.now() - event.timeStamp);
  });
}
Object.assign(window, { stopwatch });
