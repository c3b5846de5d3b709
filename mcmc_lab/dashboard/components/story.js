// Hosts a story in Streamlit. dashboard/story.py sends the options.

/** @type {WeakMap<Element, {layout: ResizeObserver, visit: number}>} */
const hosted = new WeakMap();

/** @param {Component<Uint8Array>} component */
export default function ({ data, parentElement, setTriggerValue }) {
  const element = part(parentElement, ".host");
  const { route, tool, undecided, ...sent } = firstLine(data);
  const explore = () => {
    if (!tool) remember("view", "explore");
    setTriggerValue("explore", true);
  };
  if (hosted.get(element)?.visit !== sent.visit) {
    if (undecided && recall("view") === "explore") return explore();
    remember("view", "story");
  }
  const options = { ...sent, ...bookmarked(route, sent.presenting), onExplore: explore, pageOf: String, go: goTo };
  const { root } = mount(element, afterFirstLine(data), options);
  const page = part(document, "[data-testid=stMainBlockContainer]");
  const main = part(document, "[data-testid=stMain]");
  const fit = () => fitScreen(root, -main.scrollTop);
  const layout = hosted.get(element)?.layout ?? new ResizeObserver(() => requestAnimationFrame(fit));
  fit();
  layout.observe(page);
  hosted.set(element, { layout, visit: sent.visit });
  return () => {
    layout.disconnect();
    hosted.delete(element);
    unmount(element);
  };
}
