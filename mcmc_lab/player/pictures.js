// Saves panels as they lie on the screen: a picture at twice the resolution, or a looping animation.

const MARGIN = 8;

/**
 * @param {PanelView[]} views
 * @param {number} now the tick
 * @param {number} ratio image pixels to each of the screen's
 * @returns {Pen} on a new canvas
 */
function paintPanels(views, now, ratio) {
  const boxes = views.map(({ figure }) => figure.getBoundingClientRect());
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  const [width, height] = [right - left, bottom - top].map((length) => Math.round(length) + 2 * MARGIN);
  const pen = freshPen(document.createElement("canvas"), width, height, ratio);
  pen.fillStyle = views[0].look.paper;
  pen.fillRect(0, 0, width, height);
  pen.translate(MARGIN - left, MARGIN - top);
  for (const view of views) paintPanel(pen, view, now);
  return pen;
}

/** Paints in the screen's coordinates. @type {(pen: Pen, view: PanelView, now: number) => void} */
function paintPanel(pen, { figure, plot, panel, zoomed, look }, now) {
  const legend = legendOf(panel);
  [...part(figure, "figcaption").children].forEach((entry, i) => {
    const [{ left, top, width, height }, style] = [entry.getBoundingClientRect(), getComputedStyle(entry)];
    pen.save();
    pen.translate(left, top + height / 2);
    Object.assign(pen, { fillStyle: look.ink, textBaseline: "middle", font: `${style.fontWeight} ${style.fontSize} ${look.font}` });
    const indent = i ? 1.75 * parseFloat(style.fontSize) : 0;
    pen.fillText(entry.textContent, indent, 0, width - indent + 1);
    pen.translate(0, -6);
    if (i) drawSwatch(pen, legend[i - 1], look);
    pen.restore();
  });
  const { left, top, width, height } = plot.getBoundingClientRect();
  pen.save();
  pen.translate(left, top);
  const view = drawAxes(pen, { ...panel, ...grownAxes(zoomed ?? panel, now) }, width, height, look);
  for (const layer of panel.layers) {
    const [from, to] = shownRows(layer, now);
    drawLayer(pen, view, layer, { from, to, fresh: to, phase: 1 });
  }
  pen.restore();
}

/** @type {(title: string) => string} */
function fileStem(title) {
  return title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "") || "picture";
}

/** @type {(views: PanelView[], title: string) => void} */
function savePicture(views, title) {
  const { canvas } = paintPanels(views, views[0].now, 2 * devicePixelRatio);
  canvas.toBlob((png) => png && saveFile(`${fileStem(title)}.png`, png));
}

/**
 * The first steps one by one, then the rest ever faster, and a pause on the last.
 * @type {(views: PanelView[], last: number, title: string) => void}
 */
function saveAnimation(views, last, title) {
  const [slow, fast] = [Math.min(8, last), 36];
  const faster = Array.from({ length: fast }, (_, i) => Math.round(slow * (last / slow) ** ((i + 1) / fast)));
  const ticks = [...new Set([...Array(slow + 1).keys(), ...faster])];
  /** @param {number} tick */
  const pixels = (tick) => {
    const pen = paintPanels(views, tick, 1);
    return pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
  };
  const gif = new Gif([pixels(Math.min(1, last)), pixels(last)]);
  for (const tick of ticks) gif.add(pixels(tick), tick === last ? 2 : tick < slow ? 0.4 : 0.12);
  saveFile(`${fileStem(title)}.gif`, gif.bytes(), "image/gif");
}
