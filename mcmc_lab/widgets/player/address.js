// The step's place in the address. The server writes all the rest (see lessons/kit/links.py).

/**
 * @param {number | null} step
 * @returns {URL} this page's address, paused at `step`
 */
function addressAt(step) {
  const address = new URL(location.href);
  const query = address.searchParams;
  const closed = query.has("end");
  query.delete("step");
  query.delete("end");
  if (step !== null) query.set("step", String(step));
  if (closed) query.set("end", "1"); // always last, so that a link cut short can be told
  return address;
}

/**
 * The field stays on show, because browsers refuse the clipboard to a page on a plain http network.
 * @param {HTMLElement} row
 * @param {number} step
 */
async function copyLink(row, step) {
  const address = addressAt(step);
  address.pathname = address.pathname.replace("/~/+/", "/"); // Community Cloud's inner frame
  const [field, status] = [part(row, "input"), part(row, "span")];
  row.hidden = false;
  field.value = address.href;
  field.select();
  try {
    await navigator.clipboard.writeText(address.href);
    status.textContent = "Copied.";
  } catch {
    status.textContent = document.execCommand("copy") ? "Copied." : "Press Ctrl+C or ⌘C to copy.";
  }
}

/**
 * Sections are drawn after the player, so this waits for the page to be whole.
 * @param {string} key
 * @param {number} [tries]
 */
function scrollWhenDrawn(key, tries = 100) {
  const section = document.getElementsByClassName(`st-key-${key}`)[0];
  const whole = document.querySelector('[data-test-script-state="notRunning"]');
  if (section && whole) setTimeout(() => section.scrollIntoView(), 300);
  else if (tries) setTimeout(() => scrollWhenDrawn(key, tries - 1), 100);
}
