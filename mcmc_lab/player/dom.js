// Small helpers for the page.

/**
 * @typedef {{ink: string, paper: string, font: string, zoom: number}} Look `zoom` enlarges type and marks
 * @typedef {CanvasRenderingContext2D} Pen
 */

/** @type {(root: ParentNode, selector: string) => any} */
function part(root, selector) {
  return root.querySelector(selector);
}

/** `html` is ours, never a user's. @type {(html: string) => HTMLElement} */
function fromHtml(html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  return /** @type {HTMLElement} */ (template.content.firstElementChild);
}

/** @type {(tag: string, text?: string) => HTMLElement} */
function textElement(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** @type {(element: Element, text: string) => void} */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(value: number, low: number, high: number) => number} */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * Hands a plain click on a link to `go`, and leaves one that asks for a new tab to the browser.
 * @type {(event: MouseEvent, go?: (href: string) => void) => void}
 */
function followLink(event, go) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!go || !link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
}

/** @type {(element: Element, zoom?: number) => Look} */
function lookOf(element, zoom = 1) {
  const style = getComputedStyle(element);
  return { ink: style.getPropertyValue("--ink"), paper: style.getPropertyValue("--paper"), font: style.fontFamily, zoom };
}

/**
 * Resizes and clears a canvas.
 * @type {(canvas: HTMLCanvasElement, width: number, height: number, ratio: number) => Pen}
 */
function freshPen(canvas, width, height, ratio) {
  Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(ratio, ratio);
  return pen;
}

/** @type {(name: string, content: BlobPart, type?: string) => void} */
function saveFile(name, content, type = "") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Browsers refuse the clipboard to a page on a plain http network, so the text should be selected first.
 * @type {(text: string) => Promise<string>} what to tell the user
 */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return "Copied.";
  } catch {
    return document.execCommand("copy") ? "Copied." : "Press Ctrl+C or ⌘C to copy.";
  }
}
