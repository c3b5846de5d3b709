// A small table of text fields, for a control that holds it as CSV. `Cells` in lesson_kit describes the kinds.

/** @type {(text: string) => string[][]} */
function readCells(text) {
  const lines = text.split(/\r\n?|\n/).filter(Boolean);
  return lines.map((line) => [...`${line},`.matchAll(/"((?:[^"]|"")*)",|([^,]*),/g)].map(([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"')));
}

/** @type {(rows: string[][]) => string} */
function writeCells(rows) {
  return rows.map((row) => row.map((cell) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join()).join("\n");
}

/** Row numbers with their names, which are told apart even while two are the same. @type {(text: string) => string[][]} */
function stateOptions(text) {
  const names = readCells(text).map(([name]) => name);
  return names.map((name, i) => [String(i + 1), name && names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (row ${i + 1})`]);
}

/** @param {string} text */
function tidyCell(text) {
  return text.trim().replace(/\s+/g, " ");
}

/**
 * Writes a block of texts from row `i` and column `j` of the table as it was `seen`. A state that was being
 * added or removed meanwhile may have moved the place.
 * @type {(control: ControlForm, seen: string[][], i: number, j: number, block: string[][]) => Change}
 */
function typedInto({ key, rows: kind, columns }, seen, i, j, block) {
  return (values) => {
    const rows = readCells(values[key]);
    const first = kind === "states" ? columns.length + 1 : Infinity;
    /** @param {number} state */
    const moved = (state) => (kind === "states" && rows.length < seen.length ? rows.findIndex(([name]) => name === seen[state][0]) : state);
    const [top, left] = [moved(i), j < first ? j : first + moved(j - first)];
    if (top < 0 || (j >= first && left < first)) return {};
    while (kind === "open" && rows.length < top + block.length) rows.push(columns.map(() => ""));
    block.forEach((line, down) =>
      line.forEach((text, across) => {
        if (rows[top + down]?.[left + across] !== undefined) rows[top + down][left + across] = tidyCell(text);
      }),
    );
    return { [key]: writeCells(rows) };
  };
}

const CELLS_HTML = `<div class="control wide cells">
  <div class="frame"><table><caption></caption><thead><tr></tr></thead><tbody></tbody></table></div>
  <div class="buttons"><button>Add a state</button><select aria-label="Remove a state"></select></div>
</div>`;

/** @type {ControlMaker} */
function cells(control, editor) {
  const { key, columns, rows: kind } = control;
  const root = fromHtml(CELLS_HTML);
  const [head, body, add, remove] = ["thead tr", "tbody", "button", "select"].map((selector) => part(root, selector));
  const named = Number(kind !== "open");
  /** @type {string[][]} */
  let rows = [];
  root.classList.add(kind);
  setText(part(root, "caption"), control.label);
  part(root, ".buttons").hidden = kind !== "states";
  add.onclick = () => editor.edit({ cells: key, remove: null });
  remove.onchange = () => {
    remove.disabled = true; // the rows' numbers are about to change
    editor.edit({ cells: key, remove: Number(remove.value) - 1 });
  };

  /** @type {(i: number, j: number) => HTMLInputElement} */
  function field(i, j) {
    const input = Object.assign(document.createElement("input"), { autocomplete: "off", spellcheck: false });
    const isName = j < named;
    input.ariaLabel = isName ? `Name of row ${i + 1}` : `Row ${i + 1}, column ${j + 1 - named}`;
    Object.assign(input, { maxLength: isName ? control.longestName : control.longest, disabled: isName && kind === "fixed" });
    input.oninput = () => editor.change(typedInto(control, rows, i, j, [[input.value]]), "typing");
    input.onpaste = (event) => {
      const text = event.clipboardData?.getData("text").replace(/[\r\n]+$/, "") ?? "";
      if (kind !== "open" || !/[\t\n]/.test(text)) return;
      event.preventDefault();
      editor.change(typedInto(control, rows, i, j, text.split(/\r?\n/).map((line) => line.split("\t"))));
    };
    input.onkeydown = (event) => {
      const down = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      const next = down && body.rows[i + down]?.cells[j].firstChild;
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.select();
    };
    return input;
  }

  return {
    root,
    show(values) {
      rows = readCells(values[key]);
      if (kind === "open" && (rows.at(-1)?.some(Boolean) ?? true)) rows.push(columns.map(() => ""));
      const names = kind === "states" ? rows.map(([name], i) => name || `row ${i + 1}`) : [];
      const headings = [...(named ? [names.length ? "from \\ to" : ""] : []), ...columns, ...names];
      // Fields are only added and dropped at the ends, so the one that is being typed in keeps the focus.
      fitChildren(head, headings.length, (j) => (j < named ? textElement("td") : fromHtml('<th scope="col"></th>')));
      headings.forEach((text, j) => setText(head.cells[j], text));
      fitChildren(body, rows.length, () => textElement("tr"));
      rows.forEach((row, i) => {
        fitChildren(body.rows[i], row.length, (j) => {
          const cell = textElement("td");
          cell.append(field(i, j));
          return cell;
        });
        row.forEach((text, j) => {
          const input = body.rows[i].cells[j].firstChild;
          if (tidyCell(input.value) !== text) input.value = text;
        });
      });
      root.dataset.size = headings.length > 6 ? "large" : headings.length > 5 ? "medium" : "small";
      if (kind !== "states") return;
      setOptions(remove, stateOptions(values[key]), "Remove");
      if (editor.isEditing()) return;
      Object.assign(remove, { value: "", disabled: rows.length <= 2 });
      add.disabled = rows.length >= control.mostRows;
    },
  };
}

/** @type {(parent: Element, count: number, make: (index: number) => Element) => void} */
function fitChildren(parent, count, make) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(make(parent.children.length));
}
