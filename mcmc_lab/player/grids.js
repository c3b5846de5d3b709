// The painters of two marks that fill a box: a grid of cells, and text in equally wide letters.

const LETTER = { wide: 0.62, tall: 1.4, largest: 30 }; // in ems, and the largest font in pixels

/** One pixel for each cell. It is stretched when drawn, so a frame costs one image and not a rectangle a cell. */
const cellImage = document.createElement("canvas");

/** A layer's grid number `row`, as opacities from 0 to 255. @type {(layer: Layer, row: number) => Uint8Array} */
function gridOf({ grid: [height, width, bits], columns: { cells } }, row) {
  const values = new Uint8Array(height * width);
  return values.map((_, k) => {
    const at = row * values.length + k;
    return bits === 8 ? cells[at] : 255 * ((cells[at >> 3] >> (7 - (at & 7))) & 1);
  });
}

/** Left, top, width and height, in whole pixels. @type {(view: View, layer: Layer) => [number, number, number, number]} */
function boxOf({ X, Y }, { columns: { x, y, x2, y2 } }) {
  const [left, top, right, bottom] = [X(x[0]), Y(y2[0]), X(x2[0]), Y(y[0])].map(Math.round);
  return [left, top, right - left, bottom - top];
}

/** Paints `values` in the pen's colour, over the layer's box. @type {(pen: Pen, view: View, layer: Layer, values: Uint8Array) => void} */
function paintGrid(pen, view, layer, values) {
  const [height, width] = layer.grid;
  if (cellImage.width !== width || cellImage.height !== height) Object.assign(cellImage, { width, height });
  const small = /** @type {Pen} */ (cellImage.getContext("2d", { willReadFrequently: true }));
  const image = small.createImageData(width, height);
  values.forEach((value, k) => (image.data[4 * k + 3] = value));
  small.putImageData(image, 0, 0);
  Object.assign(small, { globalCompositeOperation: "source-in", fillStyle: pen.fillStyle });
  small.fillRect(0, 0, width, height);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(cellImage, ...boxOf(view, layer));
}

/** @type {Painter} */
function drawCells(pen, view, layer, { to }) {
  paintGrid(pen, view, layer, gridOf(layer, to - 1));
}

/** Lines of at most `most` letters, broken at spaces where they can be. @type {(text: string, most: number) => string[]} */
function wrapped(text, most) {
  return text.match(new RegExp(`[^ ].{0,${most - 1}}(?= |$)|[^ ]{${most}}`, "g")) ?? [];
}

/** @type {Painter} */
function drawLetters(pen, view, layer, { to }) {
  const { text } = layer.columns;
  const [left, top, width, height] = boxOf(view, layer);
  let [size, lines] = [LETTER.largest * view.look.zoom, [""]];
  do {
    size *= 0.96;
    lines = wrapped(text.words?.[text[to - 1]] ?? "", Math.max(1, Math.floor(width / size / LETTER.wide)));
  } while (size > 4 && lines.length * size * LETTER.tall > height);
  const above = top + (height - lines.length * size * LETTER.tall) / 2;
  Object.assign(pen, { font: `600 ${size}px ui-monospace, Menlo, Consolas, monospace`, textAlign: "left", textBaseline: "middle" });
  lines.forEach((line, i) => pen.fillText(line, left, above + (i + 0.5) * size * LETTER.tall));
}
