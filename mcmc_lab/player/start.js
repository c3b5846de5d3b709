// Puts what this browser remembers on the lists of pages that standalone/start.py writes.

/** Marks the lessons, and leads "Learn" to the story that was read last. @param {ParentNode} root */
function showProgress(root) {
  const links = /** @type {HTMLAnchorElement[]} */ ([...root.querySelectorAll("[data-progress]")]);
  const bookmarks = recall("stories") ?? {};
  /** @param {HTMLAnchorElement} link */
  const readAt = (link) => bookmarks[link.dataset.progress ?? ""]?.at ?? 0;
  for (const link of links) link.dataset.mark = progressMark(link.dataset.progress ?? "");
  const [latest] = links.filter(readAt).sort((a, b) => readAt(b) - readAt(a));
  const learn = part(root, ".doors a");
  if (!learn || !latest) return;
  learn.href = `${latest.href}?view=story`;
  setText(part(learn, "span"), `Go on from where you were, in “${latest.textContent}”.`);
}
