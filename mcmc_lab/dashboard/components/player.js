// Hosts a player that has no controls. dashboard/player.py sends the options.

/** @param {Component<Uint8Array>} component */
export default function ({ data, parentElement }) {
  const element = part(parentElement, ".host");
  mount(element, afterFirstLine(data), firstLine(data));
  return () => unmount(element);
}
