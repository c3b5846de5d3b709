// A window of the visitor's own table. Each column is tinted by its role, with a picker above it; rows can be
// left out, and cells edited. What the visitor does shows at once, and the server's copy takes its place only
// when the server has seen all of it.

/**
 * @typedef {{number: number, name: string, role: string, detail: string}} TableColumn
 * @typedef {{number: number, state: "data" | "header" | "unread" | "skipped" | "new", cells: string[]}} TableRow
 * @typedef {{first: number, size: number, count: number}} TablePage
 * @typedef {{table: number, seen: number, title: string, roles: [string, string][], columns: TableColumn[],
 *   rows: TableRow[], faultyRow: number | null, longestCell: number, down: TablePage, across: TablePage}} TableData
 */

const TINTS = ["#2f86c9", "#009e73", "#cf9400", "#8a72ee", "#db5420", "#35b8c4", "#c8479f", "#a3743c"];
const ROW_NOTES = { data: "", header: "header", unread: "not read", skipped: "left out", new: "" };
/** @type {Record<string, number[]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const TABLE_HTML = `<div class="lab own-table">
  <p class="title"><b></b> <small></small></p>
  <div class="frame"><table role="grid" aria-label="Your table" aria-describedby="hint"><thead></thead><tbody></tbody></table></div>
  <div class="pagers">
    <span class="down"><button aria-label="Earlier rows">↑</button><button aria-label="Later rows">↓</button><span></span>
      <input type="text" inputmode="numeric" aria-label="Go to row" placeholder="Go to row"></span>
    <span class="across"><button aria-label="Earlier columns">←</button><button aria-label="Later columns">→</button><span></span></span>
  </div>
  <p id="hint">Change a column's role above it. Untick a row to leave it out. Click a cell, or press Enter on it, to edit it.</p>
</div>`;

class OwnTable {
  /** @param {TableData} data */
  constructor(data) {
    this.root = fromHtml(TABLE_HTML);
    this.data = data;
    /** @type {HTMLTableSectionElement} */
    this.body = part(this.root, "tbody");
    /** The actions that the server has not yet seen. @type {{id: number, table: number}[]} */
    this.unseen = [];
    /** @type {(actions: object[]) => void} */
    this.report = () => {};
    this.shape = "";
    this.lastTicked = 0;
    this.wantedRow = 0;
    this.body.onclick = (event) => this.click(event);
    this.body.onkeydown = (event) => this.press(event);
    for (const way of /** @type {const} */ (["down", "across"])) {
      this.root.querySelectorAll(`.${way} button`).forEach((button, later) =>
        button.addEventListener("click", () => {
          const page = this.data[way];
          const first = page.first + (later ? page.size : -page.size);
          if (first >= 0 && first < page.count) this.send({ [way]: (page.first = first) });
        }),
      );
    }
    const goTo = part(this.root, ".down input");
    goTo.onchange = () => this.send({ goTo: (this.wantedRow = Number(goTo.value.replace(/\D/g, ""))) });
  }

  /** @param {object} action */
  send(action) {
    const id = Math.max(Date.now(), this.data.seen + 1, (this.unseen.at(-1)?.id ?? 0) + 1);
    this.unseen.push({ ...action, table: this.data.table, id });
    this.report([...this.unseen]);
  }

  /** @param {TableData} data */
  show(data) {
    this.unseen = this.unseen.filter(({ id }) => id > data.seen);
    if (this.unseen.length && data.table === this.data.table) return;
    const isNewPage = data.table !== this.data.table || data.rows[0]?.number !== this.data.rows[0]?.number;
    const isNewFault = !this.shape || data.faultyRow !== this.data.faultyRow;
    const wanted = this.wantedRow || (isNewFault && data.faultyRow);
    this.wantedRow = 0;
    this.data = structuredClone(data);
    const shape = JSON.stringify([data.roles, data.columns.map(({ number }) => number)]);
    if (shape !== this.shape) this.build();
    this.shape = shape;
    this.fill();
    const frame = part(this.root, ".frame");
    const line = wanted && this.body.rows[data.rows.findIndex(({ number }) => number >= wanted)];
    if (line) frame.scrollTop = line.offsetTop - frame.clientHeight / 2;
    else if (isNewPage) frame.scrollTop = 0;
  }

  build() {
    const heads = this.data.columns.map(({ number }, j) => {
      const head = fromHtml(`<th scope="col"><select></select><small></small></th>`);
      const picker = part(head, "select");
      const unknown = Object.assign(new Option("Choose", ""), { disabled: true, hidden: true });
      picker.append(unknown, ...this.data.roles.map(([role, label]) => new Option(label, role)));
      picker.onchange = () => {
        Object.assign(this.data.columns[j], { role: picker.value, detail: "" });
        this.send({ column: number, role: picker.value });
        this.fill();
      };
      return head;
    });
    const line = textElement("tr");
    line.append(fromHtml(`<th scope="col">Row</th>`), ...heads);
    part(this.root, "thead").replaceChildren(line);
    this.body.replaceChildren();
  }

  /** In place, so that the focus, an open picker and a cell that is being edited all stay. */
  fill() {
    const { title, roles, columns, rows, faultyRow } = this.data;
    setText(part(this.root, ".title b"), title);
    const [down, across] = [this.data.down, this.data.across].map(({ count }) => count.toLocaleString("en"));
    setText(part(this.root, ".title small"), `${down} × ${across} cells`);
    const tints = columns.map(({ role }) => {
      const used = roles.map(([name]) => name).filter((name) => name !== "unused");
      return used.includes(role) ? TINTS[used.indexOf(role) % TINTS.length] : "";
    });
    /** @type {(cell: HTMLElement, j: number) => void} */
    const tint = (cell, j) => {
      cell.style.setProperty("--tint", tints[j]);
      cell.classList.toggle("unused", columns[j].role === "unused");
    };
    columns.forEach(({ number, name, role, detail }, j) => {
      const head = part(this.root, "thead tr").cells[j + 1];
      Object.assign(part(head, "select"), { value: role, ariaLabel: `Role of column ${number}${name && `, ${name}`}` });
      const unnamed = `column ${number}`;
      const what = detail || name || unnamed;
      setText(part(head, "small"), what === unnamed ? unnamed : `${number} · ${what}`);
      tint(head, j);
    });
    while (this.body.rows.length > rows.length) this.body.deleteRow(-1);
    rows.forEach(({ number, state, cells }, i) => {
      const line = this.body.rows[i] ?? this.addLine();
      line.className = state + (number === faultyRow ? " faulty" : "");
      Object.assign(part(line, "[type=checkbox]"), {
        checked: state === "data" || state === "header",
        disabled: state === "unread" || state === "new",
        ariaLabel: `Use row ${number}`,
      });
      setText(part(line, "span"), state === "new" ? "add a row" : String(number));
      setText(part(line, "small"), ROW_NOTES[state]);
      cells.forEach((text, j) => {
        if (!line.cells[j + 1].firstElementChild) setText(line.cells[j + 1], text);
        tint(line.cells[j + 1], j);
      });
    });
    if (!part(this.body, "[tabindex='0']") && rows.length) this.body.rows[0].cells[0].tabIndex = 0;
    this.fillPager("down", "Rows");
    this.fillPager("across", "Columns");
  }

  addLine() {
    const line = this.body.insertRow();
    line.append(fromHtml(`<th scope="row"><input type="checkbox" tabindex="-1"><span></span><small></small></th>`));
    this.data.columns.forEach(() => line.insertCell());
    return line;
  }

  /** @type {(way: "down" | "across", what: string) => void} */
  fillPager(way, what) {
    const [{ first, size, count }, pager] = [this.data[way], part(this.root, `.${way}`)];
    const [from, to, all] = [first + 1, Math.min(first + size, count), count].map((n) => n.toLocaleString("en"));
    pager.hidden = count <= size;
    setText(part(pager, "span"), `${what} ${from} to ${to} of ${all}`);
  }

  /** The table is one stop for Tab, and the arrow keys move within it. @param {HTMLElement} cell */
  focus(cell) {
    const last = part(this.body, "[tabindex='0']");
    cell.tabIndex = 0;
    cell.focus();
    if (last !== cell) last?.removeAttribute("tabindex");
  }

  /** @param {MouseEvent} event */
  click({ target, shiftKey }) {
    if (target instanceof HTMLInputElement && target.type === "text") return;
    const cell = /** @type {HTMLTableCellElement | null} */ (/** @type {Element} */ (target).closest("td, th"));
    if (cell) this.activate(cell, shiftKey);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const cell = event.target;
    if (!(cell instanceof HTMLTableCellElement)) return;
    if (event.key in MOVES) this.move(cell, MOVES[event.key]);
    else if (["Enter", " ", "F2"].includes(event.key)) this.activate(cell, event.shiftKey);
    else return;
    event.preventDefault();
  }

  /** @type {(cell: HTMLTableCellElement, move: number[]) => void} */
  move(cell, [down, across]) {
    this.focus(this.body.rows[rowIndexOf(cell) + down]?.cells[cell.cellIndex + across] ?? cell);
  }

  /** @type {(cell: HTMLTableCellElement, isRange: boolean) => void} */
  activate(cell, isRange) {
    this.focus(cell);
    if (cell.cellIndex) this.edit(cell);
    else this.tick(rowIndexOf(cell), isRange);
  }

  /** With Shift, all rows from the one ticked last. @type {(index: number, isRange: boolean) => void} */
  tick(index, isRange) {
    const ends = [index, isRange ? this.lastTicked : index];
    const used = this.data.rows[index].state === "skipped";
    const rows = this.data.rows
      .slice(Math.min(...ends), Math.max(...ends) + 1)
      .filter(({ state }) => state !== "unread" && state !== "new");
    this.lastTicked = index;
    rows.forEach((row) => (row.state = used ? "data" : "skipped"));
    if (rows.length) this.send({ rows: rows.map(({ number }) => number), used });
    this.fill();
  }

  /** @param {HTMLTableCellElement} cell */
  edit(cell) {
    const [i, j] = [rowIndexOf(cell), cell.cellIndex - 1];
    const [table, row, column] = [this.data.table, this.data.rows[i].number, this.data.columns[j].number];
    const before = this.data.rows[i].cells[j];
    if (before.length >= this.data.longestCell) return; // only its start is here
    const field = Object.assign(document.createElement("input"), { type: "text", value: before, autocomplete: "off" });
    field.ariaLabel = `Row ${row}, column ${column} of your table`;
    field.onblur = () => {
      field.onblur = null;
      const isStillShown = table === this.data.table && row === this.data.rows[i]?.number;
      if (field.value !== before && isStillShown) {
        this.data.rows[i].cells[j] = field.value;
        this.send({ row, column, text: field.value });
      }
      field.remove();
      this.fill();
    };
    field.onkeydown = (event) => {
      if (event.key === "Escape") field.value = before;
      const move = { Enter: [1, 0], Escape: [0, 0], Tab: [0, event.shiftKey ? -1 : 1] }[event.key];
      if (!move) return;
      event.preventDefault();
      this.move(cell, move);
    };
    cell.append(field);
    field.focus();
    field.select();
  }
}

/** @param {HTMLTableCellElement} cell */
function rowIndexOf(cell) {
  return /** @type {HTMLTableRowElement} */ (cell.parentElement).sectionRowIndex;
}

/** @type {WeakMap<Element, OwnTable>} */
const ownTables = new WeakMap();

/** @param {Component<TableData>} component */
export default function ({ data, parentElement, setStateValue }) {
  const element = part(parentElement, ".host");
  const table = ownTables.get(element) ?? new OwnTable(data);
  if (!ownTables.has(element)) element.replaceChildren(table.root);
  ownTables.set(element, table);
  table.report = (actions) => setStateValue("actions", actions);
  table.show(data);
}
