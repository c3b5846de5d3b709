// Hosts the player in Streamlit. dashboard/player.py sends the options.

/** @type {WeakMap<Element, {closing: AbortController, visit: number}>} */
const hosted = new WeakMap();

/** @param {Component<Uint8Array>} component */
export default function ({ data, parentElement, setTriggerValue }) {
  const element = part(parentElement, ".host");
  const sent = firstLine(data);
  const { key, linked, presenting, visit } = sent;
  const isNew = hosted.get(element)?.visit !== visit;
  /** @param {Record<string, any>} changes */
  const note = (changes) => linked && location.pathname.endsWith(key) && rewriteAddress(changes);
  const view = mount(element, afterFirstLine(data), {
    ...sent,
    takesKeys: linked && presenting,
    link: linked ? (step) => linkToShare({ step }) : undefined,
    onStep: (step) => note({ step }),
    onDrag: sent.draggable ? (name, value) => setTriggerValue("drag", { name, value }) : undefined,
  });
  if (isNew && sent.reveal) scrollWhenDrawn(sent.reveal);
  const closing = hosted.get(element)?.closing ?? attend(view);
  hosted.set(element, { closing, visit });
  return () => {
    closing.abort();
    hosted.delete(element);
    unmount(element);
  };
}

/** Keeps the pictures fitted to the screen, and saves them when asked. @param {Player | StoryPlayer} view */
function attend(view) {
  const closing = new AbortController();
  const page = part(document, "[data-testid=stMainBlockContainer]");
  const fit = () => view.options.takesKeys && fitScreen(view.root, page.getBoundingClientRect().top);
  const layout = new ResizeObserver(() => requestAnimationFrame(fit));
  fit();
  layout.observe(page);
  closing.signal.onabort = () => layout.disconnect();
  /** @param {any} event from saver.js */
  const save = ({ detail: { name, kind, body } }) => {
    const { options, stage, clock } = view;
    if (!options.link) return;
    if (kind === "picture") savePicture(stage.panels, name);
    else if (kind === "animation") saveAnimation(stage.panels, clock.last, name);
    else saveFile(`${name}.html`, new TextDecoder().decode(body).replace('data-step=""', `data-step="${clock.now}"`));
  };
  addEventListener("mcmc-lab:save", save, { signal: closing.signal });
  return closing;
}

/**
 * Sections are drawn after the player, so this waits for the page to be whole.
 * @type {(key: string, tries?: number) => void}
 */
function scrollWhenDrawn(key, tries = 100) {
  const section = document.getElementsByClassName(`st-key-${key}`)[0];
  const whole = document.querySelector('[data-test-script-state="notRunning"]');
  if (section && whole) setTimeout(() => section.scrollIntoView(), 300);
  else if (tries) setTimeout(() => scrollWhenDrawn(key, tries - 1), 100);
}
