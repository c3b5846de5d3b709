/** Saves the file that the server sends: a line of JSON, then the file's bytes. */

/** @param {{data: Uint8Array}} component */
export default function ({ data }) {
  const end = data.indexOf(10);
  /** @type {{id: string, name: string, mime: string}} */
  const { id, name, mime } = JSON.parse(new TextDecoder().decode(data.slice(0, end)));
  // Streamlit calls this again on a change of theme, and on a return to the page.
  const { dataset } = document.documentElement;
  if (dataset.savedFiles?.includes(id)) return;
  dataset.savedFiles = `${dataset.savedFiles ?? ""} ${id}`;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([data.slice(end + 1)], { type: mime }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
