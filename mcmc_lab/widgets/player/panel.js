// One panel: a title, a legend and two canvases. The back one holds the axes and whatever only ever
// gains rows, so that a frame costs the same late in a run as early.

const ONLY_GAIN_ROWS = new Set(["points", "line", "paths", "segments", "arrows"]);

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {any}
 */
function part(root, selector) {
  return root.querySelector(selector);
}

/**
 * Resizes and clears a canvas.
 * @type {(canvas: HTMLCanvasElement, width: number, height: number, ratio: number) => Pen}
 */
function freshPen(canvas, width, height, ratio) {
  Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(ratio, ratio);
  return pen;
}

class PanelView {
  /**
   * @param {HTMLElement} figure
   * @param {Panel} panel
   * @param {Look} look
   */
  constructor(figure, panel, look) {
    this.figure = figure;
    this.panel = panel;
    this.look = look;
    /** @type {HTMLElement} */
    this.plot = part(figure, ".plot");
    this.canvases = [...this.plot.querySelectorAll("canvas")];
    const { layers } = panel;
    let split = 0;
    while (split < layers.length && !layers[split].columns.tick) split++;
    while (split < layers.length && PanelView.accumulates(layers[split])) split++;
    this.settled = layers.slice(0, split);
    this.moving = layers.slice(split);
    this.legend = layers.filter(({ label }, i) => label && layers.findIndex((l) => l.label === label) === i);
    /** @type {{x: Axis, y: Axis} | null} */
    this.zoomed = null;
    /** @type {{view: View, back: Pen, front: Pen, rows: number[], high: number} | null} */
    this.drawn = null;
    this.now = 0;
    this.phase = 1;
    this.describe();
    this.listenForZoom();
  }

  /** @param {Layer} layer */
  static accumulates({ mark, show, tween, dash, columns }) {
    return columns.tick && show === "all" && !tween && !dash && ONLY_GAIN_ROWS.has(mark);
  }

  describe() {
    const { figure, panel, look } = this;
    figure.style.cssText = `--columns: ${panel.span[0]}; --rows: ${panel.span[1]}`;
    part(figure, "strong").textContent = panel.title;
    this.plot.setAttribute("aria-label", `${panel.title}. ${panel.description}`);
    for (const layer of this.legend) {
      const [entry, swatch] = [document.createElement("span"), document.createElement("canvas")];
      drawSwatch(freshPen(swatch, 18, 12, 3), layer, look);
      entry.append(swatch, layer.label);
      part(figure, "figcaption").append(entry);
    }
    const save = part(figure, ".save");
    save.setAttribute("aria-label", `Save image: ${panel.title}`);
    save.onclick = () => this.saveImage();
  }

  listenForZoom() {
    const box = part(this.plot, ".selection");
    /** @type {number[] | null} */
    let corner = null;
    /** @param {{x: Axis, y: Axis} | null} ranges */
    const zoom = (ranges) => {
      this.zoomed = ranges;
      part(this.figure, ".unzoom").hidden = !ranges;
      this.redraw();
    };
    part(this.figure, ".unzoom").onclick = this.plot.ondblclick = () => zoom(null);
    this.plot.onpointerdown = (event) => {
      if (event.pointerType !== "mouse" || event.button !== 0) return;
      corner = [event.offsetX, event.offsetY];
      this.plot.setPointerCapture(event.pointerId);
    };
    this.plot.onpointermove = ({ offsetX: x, offsetY: y }) => {
      if (!corner) return;
      box.style.cssText = `display: block; left: ${Math.min(x, corner[0])}px; top: ${Math.min(y, corner[1])}px;
        width: ${Math.abs(x - corner[0])}px; height: ${Math.abs(y - corner[1])}px`;
    };
    this.plot.onpointerup = () => {
      const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = box;
      [corner, box.style.cssText] = [null, ""];
      if (!this.drawn || width < 12 || height < 12) return;
      const { view } = this.drawn;
      /** @param {number} pixel */
      const x = (pixel) => valueAt(view.x, (pixel - view.left) / (view.right - view.left));
      /** @param {number} pixel */
      const y = (pixel) => valueAt(view.y, (view.bottom - pixel) / (view.bottom - view.top));
      zoom({
        x: { ...view.x, low: x(left), high: x(left + width), grow: false },
        y: { ...view.y, low: y(top + height), high: y(top) },
      });
    };
  }

  redraw() {
    this.drawn = null;
    this.draw(this.now, this.phase);
  }

  /**
   * @param {number} now the tick
   * @param {number} phase how far its move has come, from 0 to 1
   */
  draw(now, phase) {
    let { x, y } = this.zoomed ?? this.panel;
    if (x.grow) x = { ...x, high: Math.min(x.high, roundUp(Math.max(20, now, x.log ? 10 * x.low : 0))) };
    if (!this.drawn || this.drawn.high !== x.high || now < this.now) {
      const { clientWidth: width, clientHeight: height } = this.plot;
      const [back, front] = this.canvases.map((c) => freshPen(c, width, height, devicePixelRatio));
      const view = drawAxes(back, { x, y, square: this.panel.square }, width, height, this.look);
      this.drawn = { view, back, front, high: x.high, rows: this.settled.map(() => 0) };
    }
    [this.now, this.phase] = [now, phase];
    const { view, back, front, rows } = this.drawn;
    this.settled.forEach((layer, i) => {
      const [, to] = shownRows(layer, now);
      const from = layer.mark === "line" ? Math.max(0, rows[i] - 1) : rows[i];
      if (to > rows[i]) drawLayer(back, view, layer, { from, to, fresh: to, phase: 1 });
      rows[i] = to;
    });
    front.clearRect(0, 0, view.right + 50, view.bottom + 50);
    for (const layer of this.moving) {
      const [from, to] = shownRows(layer, now);
      const { tick } = layer.columns;
      const fresh = layer.tween && tick && phase < 1 ? Math.max(from, rowsBy(tick, now - 1)) : to;
      drawLayer(front, view, layer, { from, to, fresh, phase });
    }
  }

  /** Saves the very canvases that are on the screen, under their title and legend. */
  saveImage() {
    const { clientWidth: width, clientHeight: height } = this.plot;
    const [image, { ink, paper, font }] = [document.createElement("canvas"), this.look];
    const ruler = freshPen(image, 1, 1, 1);
    ruler.font = `12px ${font}`;
    let [x, y] = [0, 26];
    const places = this.legend.map(({ label }) => {
      const length = 32 + ruler.measureText(label).width;
      if (x > 0 && x + length > width) [x, y] = [0, y + 16];
      x += length;
      return [x - length, y];
    });
    const pen = freshPen(image, width + 16, y + height + 24, devicePixelRatio);
    pen.fillStyle = paper;
    pen.fillRect(0, 0, width + 16, y + height + 24);
    pen.translate(8, 0);
    Object.assign(pen, { fillStyle: ink, font: `600 14px ${font}` });
    pen.fillText(this.panel.title, 0, 18, width);
    pen.font = `12px ${font}`;
    this.legend.forEach((layer, i) => {
      pen.save();
      pen.translate(places[i][0], places[i][1]);
      drawSwatch(pen, layer, this.look);
      pen.fillText(layer.label, 22, 10);
      pen.restore();
    });
    for (const canvas of this.canvases) pen.drawImage(canvas, 0, y + 18, width, height);
    const name = this.panel.title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
    Object.assign(document.createElement("a"), { href: image.toDataURL(), download: `${name}.png` }).click();
  }
}
