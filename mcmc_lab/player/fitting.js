// Fits a story's beat to the screen, so that no words lie behind the buttons and what it asks for is in view.

const SMALLEST_WORDS = 14; // pixels
const SMALLEST_PANEL = 165;

/** The words shrink until they fit. On a phone, the panels share what is left. @param {HTMLElement} root */
function fitStory(root) {
  const [words, picture, panels] = [".words", ".picture", ".panels"].map((name) => part(root, name));
  const style = getComputedStyle(root);
  const screen = innerHeight - (parseFloat(style.getPropertyValue("--above")) || 0) - part(root, "nav").offsetHeight;
  const isStacked = picture.offsetTop > words.offsetTop;
  const count = new Set([...panels.querySelectorAll("figure")].map((figure) => figure.offsetTop)).size; // of rows
  const besidePanels = picture.offsetHeight - panels.offsetHeight;
  const room = isStacked ? screen - besidePanels - count * SMALLEST_PANEL : picture.offsetHeight;
  for (let size = parseFloat(style.fontSize); size >= SMALLEST_WORDS; size -= 0.5) {
    words.style.fontSize = `${size}px`;
    if (words.scrollHeight <= room) break;
  }
  const share = Math.floor((screen - words.offsetHeight - besidePanels) / count) - 10; // less the gap
  panels.style.setProperty("--each", `${Math.max(share, SMALLEST_PANEL)}px`);
}

/** On a phone the reader may have scrolled down, and the new text begins above. @param {HTMLElement} root */
function showFromTheTop(root) {
  if (root.getBoundingClientRect().top < parseFloat(root.style.getPropertyValue("--above")) - 1) root.scrollIntoView();
}

/** The reason, and as much as fits of the picture that now plays. @param {HTMLElement} root */
function showTheAnswer(root) {
  for (const name of [".panels", ".reason"]) part(root, name).scrollIntoView({ block: "nearest" });
}
