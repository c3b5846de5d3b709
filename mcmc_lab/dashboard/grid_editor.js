// A small table of text fields. It owns what is typed, and the server's copy replaces that only when
// the server has seen the last edit. An answer to an earlier edit therefore cannot undo a later one.

/**
 * Each row holds its name and then its cells. `columns` head the first cells, and with `square` the
 * rows' names head the rest and can be edited. `seen` is the id of the last edit that the server took.
 * @typedef {{label: string, rows: string[][], columns: string[], square: boolean, longest: number[],
 *   seen: string}} GridData
 * @typedef {(name: string, value: {id: string, rows: string[][]}) => void} SendGrid
 */

const TYPING_PAUSE = 1200; // milliseconds, after which a cell is sent although it still has the focus

class GridEditor {
  /** @param {HTMLTableElement} table */
  constructor(table) {
    this.table = table;
    /** @type {HTMLInputElement[][]} */
    this.fields = [];
    /** The headings that repeat the rows' names. @type {HTMLElement[]} */
    this.echoes = [];
    /** @type {SendGrid} */
    this.report = () => {};
    this.shape = "";
    this.awaited = "";
    this.unsent = false;
    this.timer = 0;
    table.oninput = () => {
      this.unsent = true;
      this.echoNames();
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.send(), TYPING_PAUSE);
    };
    table.addEventListener("focusout", () => this.send());
    table.onkeydown = (event) => void (event.key === "Enter" && this.send());
    // A drag on a picture need not take the focus, but must act on what has been typed.
    addEventListener("pointerdown", () => this.send(), true);
    addEventListener("beforeunload", (event) => {
      if (table.isConnected && (this.unsent || this.awaited)) event.preventDefault();
    });
  }

  send() {
    clearTimeout(this.timer);
    if (!this.unsent) return;
    [this.unsent, this.awaited] = [false, String(Math.random())];
    this.report("edit", { id: this.awaited, rows: this.fields.map((row) => row.map(({ value }) => value)) });
  }

  /** @type {(data: GridData, report: SendGrid) => void} */
  show(data, report) {
    this.report = report;
    if (data.seen === this.awaited) this.awaited = "";
    if (this.unsent || this.awaited) return;
    const shape = JSON.stringify([data.label, data.rows.length]);
    if (shape !== this.shape) this.build(data);
    this.shape = shape;
    data.rows.forEach((row, i) =>
      row.forEach((text, j) => {
        // The server trims spaces, which must not move the caret of someone who is still typing.
        const field = this.fields[i][j];
        if (field.value.trim().replace(/\s+/g, " ") !== text) field.value = text;
      }),
    );
    this.echoNames();
  }

  /** @param {GridData} data */
  build({ label, rows, columns, square, longest }) {
    const { table } = this;
    table.replaceChildren();
    table.createCaption().textContent = label;
    const head = table.createTHead().insertRow();
    head.insertCell().textContent = square ? "from \\ to" : "";
    const headings = [...columns, ...(square ? rows.map(() => "") : [])].map((textContent) =>
      head.appendChild(Object.assign(document.createElement("th"), { textContent, scope: "col" })),
    );
    this.echoes = headings.slice(columns.length);
    const body = table.createTBody();
    this.fields = rows.map((row, i) => {
      const line = body.insertRow();
      return row.map((_, j) => {
        const field = line.insertCell().appendChild(document.createElement("input"));
        field.ariaLabel = j ? `Row ${i + 1}, column ${j}` : `Name of row ${i + 1}`;
        return Object.assign(field, { maxLength: longest[j ? 1 : 0], disabled: !j && !square, autocomplete: "off" });
      });
    });
  }

  echoNames() {
    this.echoes.forEach((heading, i) => (heading.textContent = this.fields[i][0].value.trim() || `row ${i + 1}`));
  }
}

/** @type {WeakMap<HTMLTableElement, GridEditor>} */
const editors = new WeakMap();

/**
 * Streamlit calls this again whenever `data` or the theme changes.
 * @param {{parentElement: ParentNode, data: GridData, setStateValue: SendGrid}} component
 */
export default function ({ parentElement, data, setStateValue }) {
  const table = /** @type {HTMLTableElement} */ (parentElement.querySelector("table"));
  const editor = editors.get(table) ?? new GridEditor(table);
  editors.set(table, editor);
  editor.show(data, setStateValue);
}
