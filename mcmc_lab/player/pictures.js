// Saves panels as they lie on the screen: a picture at twice the resolution, or a looping animation.

const MARGIN = 8;

/**
 * Notes what the panels hold and where they lie, so that a later run or resize cannot change the painting.
 * @param {PanelView[]} views
 * @returns {(now: number, ratio: number) => Pen} paints a tick on a new canvas, with `ratio` pixels to each of the screen's
 */
function painterOf(views) {
  const boxes = views.map(({ figure }) => figure.getBoundingClientRect());
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  const [width, height] = [right - left, bottom - top].map((length) => Math.round(length) + 2 * MARGIN);
  const [painters, { paper }] = [views.map(panelPainter), views[0].look];
  return (now, ratio) => {
    const pen = freshPen(document.createElement("canvas"), width, height, ratio);
    pen.fillStyle = paper;
    pen.fillRect(0, 0, width, height);
    pen.translate(MARGIN - left, MARGIN - top);
    for (const paint of painters) paint(pen, now);
    return pen;
  };
}

/** It paints in the screen's coordinates. @type {(view: PanelView) => (pen: Pen, now: number) => void} */
function panelPainter({ figure, plot, panel, zoomed, look }) {
  const [legend, frame] = [legendOf(panel), plot.getBoundingClientRect()];
  const entries = [...part(figure, "figcaption").children].map((entry) => {
    const { fontWeight, fontSize } = getComputedStyle(entry);
    return { text: entry.textContent, box: entry.getBoundingClientRect(), fontWeight, fontSize };
  });
  return (pen, now) => {
    entries.forEach(({ text, box, fontWeight, fontSize }, i) => {
      pen.save();
      pen.translate(box.left, box.top + box.height / 2);
      Object.assign(pen, { fillStyle: look.ink, textBaseline: "middle", font: `${fontWeight} ${fontSize} ${look.font}` });
      const indent = i ? 1.75 * parseFloat(fontSize) : 0;
      pen.fillText(text, indent, 0, box.width - indent + 1);
      pen.translate(0, -6);
      if (i) drawSwatch(pen, legend[i - 1], look);
      pen.restore();
    });
    pen.save();
    pen.translate(frame.left, frame.top);
    const view = drawAxes(pen, { ...panel, ...grownAxes(zoomed ?? panel, now) }, frame.width, frame.height, look);
    for (const layer of panel.layers) {
      const [from, to] = shownRows(layer, now);
      drawLayer(pen, view, layer, { from, to, fresh: to, phase: 1 });
    }
    pen.restore();
  };
}

/** @type {(title: string) => string} */
function fileStem(title) {
  return title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "") || "picture";
}

/** @type {(views: PanelView[], title: string) => void} */
function savePicture(views, title) {
  const { canvas } = painterOf(views)(views[0].now, 2 * devicePixelRatio);
  canvas.toBlob((png) => png && saveFile(`${fileStem(title)}.png`, png));
}

/**
 * The first steps one by one, then the rest ever faster, and a pause on the last.
 * @type {(views: PanelView[], last: number, title: string) => Promise<void>}
 */
async function saveAnimation(views, last, title) {
  const [slow, fast] = [Math.min(8, last), 36];
  const faster = Array.from({ length: fast }, (_, i) => Math.round(slow * (last / slow) ** ((i + 1) / fast)));
  const ticks = [...new Set([...Array(slow + 1).keys(), ...faster])];
  const paint = painterOf(views);
  /** @param {number} tick */
  const pixels = (tick) => {
    const pen = paint(tick, 1);
    return pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
  };
  const progress = Object.assign(document.body.appendChild(textElement("div")), { role: "progressbar", ariaLabel: "Animation" });
  progress.style.cssText = "position: fixed; right: 1em; bottom: 1em; z-index: 1000000; padding: 0.5em 1em; border-radius: 0.45em; background: #1766a6; color: white";
  try {
    const gif = new Gif([pixels(Math.min(1, last)), pixels(last)]);
    for (const [i, tick] of ticks.entries()) {
      setText(progress, `Drawing the animation: frame ${i + 1} of ${ticks.length}`);
      await new Promise((resolve) => setTimeout(resolve)); // the page answers the reader between frames
      gif.add(pixels(tick), tick === last ? 2 : tick < slow ? 0.4 : 0.12);
    }
    saveFile(`${fileStem(title)}.gif`, gif.file(), "image/gif");
  } finally {
    progress.remove();
  }
}
