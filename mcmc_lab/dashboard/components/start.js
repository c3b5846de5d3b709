// Hosts the start page's doors and lists.

/** @param {Component<string>} component */
export default function ({ data, parentElement }) {
  const element = part(parentElement, ".host");
  element.innerHTML = data;
  element.onclick = (/** @type {MouseEvent} */ event) => followLink(event, goTo);
  showProgress(element);
}
