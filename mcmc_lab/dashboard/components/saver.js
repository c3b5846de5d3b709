// Saves a file that the server has just made, or asks the player to save what it shows.

const saved = new Set();

/** @param {Component<Uint8Array>} component */
export default function ({ data }) {
  const [{ name, kind, click }, body] = [firstLine(data), new Uint8Array(afterFirstLine(data))];
  if (saved.has(click)) return;
  saved.add(click);
  if (kind === "file") saveFile(name, body);
  else dispatchEvent(new CustomEvent("mcmc-lab:save", { detail: { name, kind, body } }));
}
