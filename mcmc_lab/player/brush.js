// A handle that paints on a grid of cells, by mouse, touch or keyboard. `Handle` in scene/marks.py describes it.

const BRUSH_RADIUS = 0.055; // as a share of the grid's width

const BRUSH_HTML = `<div class="brush" role="slider" tabindex="0" aria-valuemin="0"
  aria-description="The arrow keys move the brush. Hold Shift to paint with it."><i></i></div>`;

class BrushView {
  /**
   * @param {Handle} handle
   * @param {PanelView} panel
   */
  constructor(handle, panel) {
    this.handle = handle;
    this.panel = panel;
    this.element = fromHtml(BRUSH_HTML);
    /** The grid as the user has painted it, until the scene agrees. @type {Uint8Array | null} */
    this.painted = null;
    /** What the present stroke lays down, 255 or 0. @type {number | null} */
    this.ink = null;
    /** The brush, as shares of the width and height. */
    this.place = [0.5, 0.5];
    this.listen();
  }

  get canvas() {
    return /** @type {Layer} */ (this.handle.canvas);
  }

  get grip() {
    return this.ink !== null;
  }

  /** @param {Handle} handle */
  update(handle) {
    this.handle = handle;
  }

  /** The scene has caught up. */
  settle() {
    if (this.grip || !this.painted) return;
    this.painted = null;
    this.panel.draw();
  }

  listen() {
    const { element } = this;
    /** @param {PointerEvent} event */
    const placeOf = ({ offsetX, offsetY }) => [offsetX / element.clientWidth, offsetY / element.clientHeight];
    element.onpointerdown = (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      this.place = placeOf(event);
      this.beginStroke();
    };
    element.onpointermove = (event) => this.moveTo(placeOf(event));
    element.onpointerup = element.onpointercancel = element.onblur = () => this.endStroke();
    element.onkeydown = (event) => {
      const way = ARROW_KEYS[event.key];
      if (!way || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (event.shiftKey && this.ink === null) this.beginStroke();
      this.moveTo([clamp(this.place[0] + way[0] / 16, 0, 1), clamp(this.place[1] - way[1] / 16, 0, 1)]);
    };
    element.onkeyup = (event) => event.shiftKey || this.endStroke();
  }

  /** A stroke that begins on a painted cell erases. */
  beginStroke() {
    const [[height, width], [x, y]] = [this.canvas.grid, this.place];
    this.painted ??= gridOf(this.canvas, 0);
    const cell = clamp(Math.floor(y * height), 0, height - 1) * width + clamp(Math.floor(x * width), 0, width - 1);
    this.ink = 255 - this.painted[cell];
    this.moveTo(this.place);
  }

  /** During a stroke, paints all cells near the line from the last place. @param {number[]} place */
  moveTo(place) {
    const [{ painted, ink }, [height, width], [x, y]] = [this, this.canvas.grid, this.place];
    const [across, down] = [place[0] - x, place[1] - y];
    this.place = place;
    Object.assign(part(this.element, "i").style, { left: `${100 * place[0]}%`, top: `${100 * place[1]}%` });
    if (!painted || ink === null) return;
    painted.forEach((_, k) => {
      const [dx, dy] = [((k % width) + 0.5) / width - x, (Math.floor(k / width) + 0.5) / height - y];
      const along = clamp((dx * across + dy * down) / (across ** 2 + down ** 2) || 0, 0, 1);
      if (Math.hypot(dx - along * across, dy - along * down) <= BRUSH_RADIUS) painted[k] = ink;
    });
    this.panel.draw();
  }

  /** Sends the grid as `read_cells` in scene/cells.py reads it. */
  endStroke() {
    if (this.ink === null || !this.painted) return;
    this.ink = null;
    const bytes = new Uint8Array(Math.ceil(this.painted.length / 8));
    this.painted.forEach((value, k) => (bytes[k >> 3] |= (value & 128) >> (k & 7)));
    const text = btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_");
    this.panel.listener.onRelease?.(this.handle.name, text);
  }

  /** Lays the element over the grid, and shows any strokes that the scene lacks. @type {(pen: Pen, view: View) => void} */
  draw(pen, view) {
    const { element, canvas, painted, handle } = this;
    const [left, top, width, height] = boxOf(view, canvas);
    element.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; --reach: ${200 * BRUSH_RADIUS}%`;
    const values = painted ?? gridOf(canvas, 0);
    const count = values.reduce((sum, value) => sum + (value >> 7), 0);
    Object.assign(element, { ariaLabel: handle.label, ariaValueMax: values.length, ariaValueNow: count, ariaValueText: `${count} cells painted` });
    if (!painted) return;
    pen.save();
    pen.fillStyle = view.look.paper;
    pen.fillRect(left, top, width, height);
    for (const layer of this.panel.panel.layers.filter(({ mark }) => mark !== "cells")) {
      const [from, to] = shownRows(layer, this.panel.now);
      drawLayer(pen, view, layer, { from, to, fresh: to, phase: 1 });
    }
    pen.fillStyle = canvas.colour ?? view.look.ink;
    paintGrid(pen, view, canvas, painted);
    pen.restore();
  }
}
