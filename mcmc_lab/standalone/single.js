// Starts a page of one player. In a notebook's cell, it also fits the frame to the page.

showEmbedded(part(document, ".host"), { takesKeys: true }).then(({ root }) => fitScreen(root, 0));

if (location.href === "about:srcdoc" && frameElement?.hasAttribute("data-fit")) {
  const { style } = /** @type {HTMLElement} */ (frameElement);
  document.body.classList.add("fitted");
  new ResizeObserver(() => (style.height = `${document.documentElement.offsetHeight + 2}px`)).observe(document.body);
}
