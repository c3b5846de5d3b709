// Hosts the sketch pad in Streamlit.

/** @type {WeakMap<Element, SketchPad>} */
const pads = new WeakMap();

/** @param {Component<Sketch>} component */
export default function ({ data, parentElement, setTriggerValue }) {
  const element = part(parentElement, ".host");
  const sketch = { ...data, heights: [...data.heights] };
  const pad = pads.get(element) ?? new SketchPad(sketch, (heights) => setTriggerValue("drawn", heights));
  if (!pads.has(element)) element.replaceChildren(pad.root);
  pads.set(element, pad);
  pad.update(sketch);
}
