// Numbers and captions as text.

/**
 * Three significant figures, but never fewer than two decimals below 1,000.
 * @param {number} value
 * @param {number} [figures]
 */
function formatNumber(value, figures) {
  if (Number.isNaN(value)) return "undefined";
  const size = Math.abs(value);
  let text;
  if (size === Infinity) text = value > 0 ? "∞" : "-∞";
  else if (size >= 1e9 || (size < 1e-4 && size > 0)) text = value.toExponential((figures ?? 2) - 1);
  else if (Number.isInteger(value)) text = (value + 0).toLocaleString("en");
  else if (figures) text = value.toLocaleString("en", { maximumSignificantDigits: figures });
  else text = size >= 1 ? value.toFixed(size < 1000 ? 2 : 1) : value.toPrecision(3);
  return text.replace("e+", "e").replaceAll("-", "−");
}

/**
 * @param {Caption} caption
 * @param {number} now
 * @returns {{text: string, lines: number[]}} the sentence, and the lines of pseudo-code that it runs
 */
function tell(caption, now) {
  const row = rowsBy(caption.tick, now) - 1;
  if (row < 0) return { text: "", lines: [] };
  const which = caption.case[row];
  const text = caption.templates[which].replace(/\{\{|\}\}|\{(\w+)(?::(\d+))?\}/g, (all, name, figures) => {
    if (!name) return all[0];
    const column = caption.columns[name];
    return column.words?.[column[row]] ?? formatNumber(column[row], figures && Number(figures));
  });
  return { text, lines: caption.lines[which] ?? [] };
}
