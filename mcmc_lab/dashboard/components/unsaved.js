// Has the browser ask before a reload or a closed tab drops what only the server's session holds.

let unsaved = false;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

/** @param {Component<{unsaved: boolean}>} component */
export default function ({ data }) {
  unsaved = data.unsaved;
}
