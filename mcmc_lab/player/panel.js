// One panel: a title, a legend, two canvases and any handles. The back canvas holds the axes and whatever
// only ever gains rows, so that a frame costs the same late in a run as early.

const ONLY_GAIN_ROWS = new Set(["points", "line", "paths", "segments", "arrows"]);

const PANEL_HTML = `<figure>
  <figcaption></figcaption>
  <div class="frame"><div class="plot" role="img"><canvas></canvas><canvas></canvas><i class="selection"></i></div></div>
  <button class="unzoom" hidden>Zoom out</button>
  <button class="save" title="Save image">
    <svg viewBox="0 0 16 16" aria-hidden="true"><path d="M7 2h2v5h3l-4 4-4-4h3zM3 12h10v2H3z" /></svg>
  </button>
</figure>`;

/** @type {(panel: Panel) => Layer[]} */
function legendOf({ layers }) {
  return layers.filter(({ label }, i) => label && layers.findIndex((other) => other.label === label) === i);
}

/** The axes at a tick. @type {(ranges: {x: Axis, y: Axis}, now: number) => {x: Axis, y: Axis}} */
function grownAxes({ x, y }, now) {
  return { x: x.grow ? { ...x, high: Math.min(x.high, roundUp(Math.max(20, now, x.log ? 10 * x.low : 0))) } : x, y };
}

class PanelView {
  /**
   * @param {Panel} panel
   * @param {Look} look
   * @param {HandleListener} listener
   */
  constructor(panel, look, listener) {
    this.figure = fromHtml(PANEL_HTML);
    this.panel = panel;
    this.look = look;
    this.listener = listener;
    /** @type {HTMLElement} */
    this.plot = part(this.figure, ".plot");
    this.canvases = [...this.plot.querySelectorAll("canvas")];
    /** How many of the first layers go on the back canvas. */
    this.settled = 0;
    /** Whether new rows go under what is there already. */
    this.drawsBeneath = false;
    /** @type {Map<string, HandleView | BrushView>} */
    this.handles = new Map();
    /** @type {{x: Axis, y: Axis} | null} */
    this.zoomed = null;
    /** @type {{view: View, back: Pen, front: Pen, rows: number[], high: number, inFront: string} | null} */
    this.drawn = null;
    this.described = "";
    this.now = 0;
    this.phase = 1;
    part(this.figure, ".save").onclick = () => savePicture([this], this.panel.title);
    this.listenForZoom();
  }

  /** The figure and its handles stay, so that a drag and the focus outlive a new run. @type {(panel: Panel, look: Look) => void} */
  load(panel, look) {
    Object.assign(this, { panel, look, drawn: null, zoomed: null, settled: 0 });
    const { layers, handles } = panel;
    /** @param {(layer: Layer) => unknown} belongs */
    const settle = (belongs) => {
      const before = this.settled;
      while (this.settled < layers.length && belongs(layers[this.settled])) this.settled++;
      return this.settled > before;
    };
    const hasGround = settle(({ columns }) => !columns.tick);
    settle(PanelView.accumulates);
    // Contours over a growing cloud of points would otherwise be stroked again in every frame.
    this.drawsBeneath = !hasGround && settle(({ columns }) => !columns.tick);
    part(this.figure, ".unzoom").hidden = true;
    this.describe();
    for (const [name, { element }] of this.handles) {
      if (!handles.some((handle) => handle.name === name) && this.handles.delete(name)) element.remove();
    }
    for (const handle of handles) {
      const view = this.handles.get(handle.name) ?? new (handle.look === "brush" ? BrushView : HandleView)(handle, this);
      if (!this.handles.has(handle.name)) part(this.figure, ".frame").append(view.element);
      this.handles.set(handle.name, view);
      view.update(handle);
    }
  }

  /** @param {Layer} layer */
  static accumulates({ mark, show, tween, dash, columns }) {
    return columns.tick && show === "all" && !tween && !dash && ONLY_GAIN_ROWS.has(mark);
  }

  describe() {
    const { figure, panel, look } = this;
    const legend = legendOf(panel);
    const signs = legend.map(({ label, mark, colour, symbol, dash }) => [label, mark, colour, symbol, dash]);
    const described = JSON.stringify([panel.title, panel.description, panel.span, signs, look]);
    if (described === this.described) return;
    this.described = described;
    figure.style.cssText = `--columns: ${panel.span[0]}; --rows: ${panel.span[1]}`;
    figure.classList.toggle("narrow", panel.span[0] <= 6);
    this.plot.ariaLabel = `${panel.title}. ${panel.description}`;
    part(figure, ".save").ariaLabel = `Save image: ${panel.title}`;
    const entries = legend.map((layer) => {
      const [entry, swatch] = [document.createElement("span"), document.createElement("canvas")];
      drawSwatch(freshPen(swatch, 18, 12, 3), layer, look);
      entry.append(swatch, layer.label);
      return entry;
    });
    part(figure, "figcaption").replaceChildren(textElement("strong", panel.title), ...entries);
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
      // In a story, a press anywhere on the picture takes hold of its one handle.
      const [handle] = this.listener.onMove ? this.handles.values() : [];
      if (handle instanceof HandleView) {
        event.preventDefault();
        handle.grip = [0, 0];
        handle.element.setPointerCapture(event.pointerId);
        handle.dragTo(event.offsetX, event.offsetY);
      } else if (!this.listener.onMove) {
        corner = [event.offsetX, event.offsetY];
        this.plot.setPointerCapture(event.pointerId);
      }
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
      const [low, high] = [pointAt(view, left, top + height), pointAt(view, left + width, top)];
      zoom({
        x: { ...view.x, low: low[0], high: high[0], grow: false },
        y: { ...view.y, low: low[1], high: high[1] },
      });
    };
  }

  redraw() {
    this.drawn = null;
    this.draw();
  }

  /**
   * @param {number} now the tick
   * @param {number} phase how far its move has come, from 0 to 1
   */
  draw(now = this.now, phase = this.phase) {
    const { layers, square, indent } = this.panel;
    const { x, y } = grownAxes(this.zoomed ?? this.panel, now);
    if (!this.drawn || this.drawn.high !== x.high || now < this.now) {
      const { clientWidth: width, clientHeight: height } = this.plot;
      const [back, front] = this.canvases.map((c) => freshPen(c, width, height, devicePixelRatio));
      const view = drawAxes(back, { x, y, square, indent }, width, height, this.look);
      this.drawn = { view, back, front, high: x.high, rows: Array(this.settled).fill(0), inFront: "" };
    }
    const clockMoved = now !== this.now || phase !== this.phase;
    [this.now, this.phase] = [now, phase];
    const { view, back, front, rows } = this.drawn;
    layers.slice(0, this.settled).forEach((layer, i) => {
      const [, to] = shownRows(layer, now);
      const from = layer.mark === "line" ? Math.max(0, rows[i] - 1) : rows[i];
      if (to > rows[i]) drawLayer(back, view, layer, { from, to, fresh: to, phase: 1 });
      rows[i] = to;
    });
    if (this.drawsBeneath) back.globalCompositeOperation = "destination-over";
    const moving = layers.slice(this.settled);
    const shown = moving.map((layer) => {
      const [from, to] = shownRows(layer, now);
      const { tick } = layer.columns;
      const fresh = layer.tween && tick && phase < 1 ? Math.max(from, rowsBy(tick, now - 1)) : to;
      return { from, to, fresh, phase: fresh < to ? phase : 1 };
    });
    // A canvas that is touched at all is copied to the screen whole.
    if (clockMoved && JSON.stringify(shown) === this.drawn.inFront) return;
    this.drawn.inFront = JSON.stringify(shown);
    front.clearRect(0, 0, view.right + 50, view.bottom + 50);
    moving.forEach((layer, i) => drawLayer(front, view, layer, shown[i]));
    for (const handle of this.handles.values()) handle.draw(front, view);
    placeLabels([...this.handles.values()].filter((handle) => handle instanceof HandleView), view);
  }
}
