// A place on the page that Explore fills, or a line to the server. It is small, as it travels with every reply.

/** Components share no scope, and Explore may load later than its ports. @type {Set<Port>} */
const ports = (/** @type {any} */ (window).mcmcLabPorts ??= new Set());
/** @type {WeakMap<Element, Port>} */
const portOf = new WeakMap();

/** @param {Component<any>} component */
export default function ({ data, parentElement, setStateValue }) {
  const element = /** @type {HTMLElement} */ (parentElement.querySelector(".host"));
  /** @type {Port} */
  const port = Object.assign(portOf.get(element) ?? {}, { element, data, send: (/** @type {any} */ value) => setStateValue("sent", value) });
  portOf.set(element, port);
  ports.add(port);
  dispatchEvent(new CustomEvent("mcmc-lab:port", { detail: port }));
  return () => ports.delete(port);
}
