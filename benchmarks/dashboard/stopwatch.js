// Loaded before the page's own scripts. All times are in milliseconds, by the page's clock.

const PATIENCE = 120_000;
const nextFrame = () => new Promise(requestAnimationFrame);

/** @returns {string | undefined} the run that the player has drawn */
function shownRun() {
  const host = [...document.querySelectorAll("[class*=st-key-player-] *")].find(({ shadowRoot }) => shadowRoot);
  return host?.shadowRoot?.querySelector(".player")?.getAttribute("data-run") ?? undefined;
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
  /** From the last press of Enter to the picture that it brought. */
  change: Promise.resolve(NaN),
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
Object.assign(window, { stopwatch });
