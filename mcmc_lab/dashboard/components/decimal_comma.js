// Lets every number box take a decimal comma. A browser's own box drops it, and so reads 1,5 as 15.

/** The boxes whose decimal point was typed as a comma. @type {WeakSet<HTMLInputElement>} */
const typedWithComma = new WeakSet();
const doubt = Object.assign(document.createElement("div"), { role: "alert", className: "number-doubt" });
const THOUSANDS = /^(-?[1-9]\d*)\.(\d{3})$/;

/** @type {(type: string, listener: (box: HTMLInputElement, event: any) => void) => void} */
function onNumberBox(type, listener) {
  /** @param {Event} event */
  const hear = (event) => {
    if (event.target instanceof HTMLInputElement && event.target.type === "number") listener(event.target, event);
  };
  addEventListener(type, hear, true);
}

/** As if typed, so that the caret stays and Streamlit hears of it. @param {string} text */
function typeText(text) {
  document.execCommand("insertText", false, text);
}

/** 1,000 may mean a thousand. @param {HTMLInputElement} box */
function thousands(box) {
  return typedWithComma.has(box) ? THOUSANDS.exec(box.value) : null;
}

onNumberBox("beforeinput", (box, event) => {
  const text = event.data ?? "";
  if (text.includes(".")) typedWithComma.delete(box);
  if (!text.includes(",")) return;
  event.preventDefault();
  if (text.includes(".") || text.split(",").length > 2) {
    // A pasted 1,234.5 or 1.234,5 has its decimal mark last, and 1,234,567 has none.
    const mark = text.includes(".") ? text.search(/[.,][^.,]*$/) : -1;
    typeText(text.replace(/[.,]/g, (/** @type {string} */ _, /** @type {number} */ at) => (at === mark ? "." : "")));
  } else {
    if (thousands(box)) dropPoint(box);
    typeText(text.replace(",", "."));
    typedWithComma.add(box);
  }
});

/** @param {HTMLInputElement} box */
function dropPoint(box) {
  typedWithComma.delete(box);
  // React watches the box's own setter, and would take a value set through it for no change.
  Reflect.set(HTMLInputElement.prototype, "value", box.value.replace(".", ""), box);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * A box for whole numbers reads 1,000 as a thousand. Any other asks, and Streamlit keeps its last value meanwhile.
 * @type {(box: HTMLInputElement, event: Event) => void}
 */
function settleThousands(box, event) {
  const [, whole, rest] = thousands(box) ?? [];
  if (whole && Number.isInteger(Number(box.step))) return dropPoint(box);
  if (!whole || Math.abs(Number(whole)) > 999) return;
  event.stopPropagation();
  doubt.textContent = `${whole},${rest} has two readings. Type ${whole}${rest} or ${whole}.${rest}.`;
  box.closest("[data-testid=stNumberInput], .control")?.append(doubt);
}
onNumberBox("input", () => doubt.remove());
onNumberBox("focusout", settleThousands);
onNumberBox("keydown", (box, event) => event.key === "Enter" && settleThousands(box, event));
