// A handle on a panel, moved by mouse, touch or keyboard. `Handle` in scene/marks.py describes the kinds.

/**
 * @typedef {number | [number, number] | string} HandleValue
 * @typedef {{onMove?: (name: string, value: HandleValue) => void,
 *   onDrag?: (name: string, value: HandleValue) => void, onRelease?: (name: string, value: HandleValue) => void}} HandleListener
 */

/** @type {Record<string, [number, number]>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

class HandleView {
  /**
   * @param {Handle} handle
   * @param {PanelView} panel
   */
  constructor(handle, panel) {
    this.handle = handle;
    /** As in the newest scene. */
    this.newest = handle;
    this.panel = panel;
    this.element = fromHtml('<div class="handle" role="slider" tabindex="0"><i></i><span aria-hidden="true"></span></div>');
    /** Where the user has put it, until the scene agrees. @type {{x: number, y: number, stop: number} | null} */
    this.moved = null;
    /** The pointer's offset from the centre, during a drag. @type {number[] | null} */
    this.grip = null;
    this.unsent = false;
    /** In pixels, as last drawn. */
    this.centre = [0, 0];
    this.listen();
  }

  /** @returns {number | [number, number]} */
  get value() {
    const { handle, moved } = this;
    if (handle.stops) return moved ? handle.stops.values[moved.stop] : (handle.value ?? NaN);
    return [(moved ?? handle).x, (moved ?? handle).y];
  }

  /** One that has been moved keeps its stops, until the scene has caught up with it. @param {Handle} handle */
  update(handle) {
    this.newest = handle;
    this.handle = this.moved ? { ...handle, stops: this.handle.stops } : handle;
  }

  /** The scene has caught up. */
  settle() {
    if (this.moved && !this.grip && !this.unsent) this.giveUp();
  }

  listen() {
    const { element, panel } = this;
    /** @param {PointerEvent} event */
    const pixel = ({ clientX, clientY }) => {
      const box = panel.plot.getBoundingClientRect();
      return [clientX - box.left, clientY - box.top];
    };
    element.onpointerdown = (event) => {
      if (event.button !== 0) return;
      const [x, y] = pixel(event);
      this.grip = [x - parseFloat(element.style.left), y - parseFloat(element.style.top)];
      this.unsent = this.handle.look === "plus" && !this.handle.anchor;
      element.setPointerCapture(event.pointerId);
    };
    element.onpointermove = (event) => {
      const [x, y] = pixel(event);
      if (this.grip) this.dragTo(x - this.grip[0], y - this.grip[1]);
    };
    element.onpointerup = () => this.release();
    element.onpointercancel = () => this.giveUp();
    element.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.press(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    element.onkeyup = () => this.handle.look === "plus" || this.grip || this.release();
    element.onblur = () => this.unsent && !this.grip && (this.handle.look === "plus" ? this.giveUp() : this.release());
  }

  /** @type {(px: number, py: number) => void} */
  dragTo(px, py) {
    const [{ stops, anchor }, view] = [this.handle, this.panel.drawn?.view];
    if (!view) return;
    const [x, y] = pointAt(view, clamp(px, view.left, view.right), clamp(py, view.top, view.bottom));
    if (!stops) return this.moveFreely(x, y);
    const gaps = [...stops.x].map((at, k) => Math.hypot(view.X(at) - px, view.Y(stops.y[k]) - py));
    const stop = gaps.indexOf(Math.min(...gaps));
    if (anchor && gaps[stop] > 45) {
      // A line that is being drawn follows the hand, and joins nothing until it comes near.
      [this.moved, this.unsent] = [{ x, y, stop }, false];
      this.panel.draw();
    } else if (stop !== this.moved?.stop || !this.unsent) this.moveToStop(stop);
  }

  /** @type {(key: string) => boolean} whether the key means something here */
  press(key) {
    const { stops, step, look } = this.handle;
    if (look === "plus" && (key === "Enter" || key === " ")) {
      this.unsent ||= !stops;
      this.release();
    } else if (key === "Escape" && this.moved) this.giveUp();
    else if (stops && (key === "Home" || key === "End")) this.moveToStop(key === "Home" ? 0 : stops.values.length - 1);
    else if (!ARROW_KEYS[key]) return false;
    else if (stops) {
      const [{ values }, now] = [stops, Number(this.value)];
      const forward = ARROW_KEYS[key][0] + ARROW_KEYS[key][1] > 0;
      const beyond = values.flatMap((value, k) => ((forward ? value <= now : value >= now) ? [] : [k]));
      if (beyond.length) this.moveToStop(forward ? beyond[0] : beyond[beyond.length - 1]);
    } else {
      const { x, y } = this.moved ?? this.handle;
      this.moveFreely(x + ARROW_KEYS[key][0] * step[0], y + ARROW_KEYS[key][1] * step[1]);
    }
    return true;
  }

  /** @param {number} stop */
  moveToStop(stop) {
    const { x, y } = /** @type {Stops} */ (this.handle.stops);
    this.move({ x: x[stop], y: y[stop], stop });
  }

  /** @type {(x: number, y: number) => void} */
  moveFreely(x, y) {
    const { step } = this.handle;
    [x, y] = [x, y].map((value, i) => Number((Math.round(value / step[i]) * step[i]).toPrecision(12)));
    this.move({ x, y, stop: -1 });
  }

  /** @param {{x: number, y: number, stop: number}} place */
  move(place) {
    [this.moved, this.unsent] = [place, true];
    const { onMove, onDrag } = this.panel.listener;
    if (onMove) return onMove(this.handle.name, this.value);
    if (this.grip && this.handle.look !== "plus") onDrag?.(this.handle.name, this.value);
    this.panel.draw();
  }

  release() {
    const [sending, dragged] = [this.unsent, this.grip];
    [this.grip, this.unsent] = [null, false];
    if (!sending) return dragged ? this.giveUp() : undefined;
    this.panel.listener.onRelease?.(this.handle.name, this.value);
    if (this.handle.look === "plus" || !this.panel.listener.onRelease) this.giveUp();
  }

  giveUp() {
    Object.assign(this, { handle: this.newest, moved: null, grip: null, unsent: false });
    this.panel.draw();
  }

  /** Places the handle, and paints its preview. @type {(pen: Pen, view: View) => void} */
  draw(pen, view) {
    const { element, handle, moved, value } = this;
    const { stops, anchor } = handle;
    const { x, y } = moved ?? handle;
    const [px, py] = [clamp(view.X(x), view.left, view.right), clamp(view.Y(y), view.top, view.bottom)];
    /** @type {(v: number, i: number) => string} */
    const inWords = (v, i) => formatNumber(!stops && Math.abs(v) < 1e-9 * handle.step[i] ? 0 : v, 3);
    const named = stops?.texts[stops.values.indexOf(Number(value))];
    const text = named ?? (Number.isNaN(value) ? "" : [value].flat().map(inWords).join(", "));
    const gap = /\d$/.test(handle.label) ? ": " : " "; // or two numbers would run together
    const words = stops || handle.look === "knob" ? handle.label + gap + text : handle.label;
    this.centre = [px, py];
    element.className = `handle ${handle.look} ${moved ? "moved" : ""}`;
    Object.assign(element.style, { left: `${px}px`, top: `${py}px` });
    const [low, high] = stops ? [stops.values[0], stops.values[stops.values.length - 1]] : [view.x.low, view.x.high];
    const now = [value].flat()[0];
    // ARIA takes no exponent, as in 6e-17.
    const [ariaValueMin, ariaValueMax, ariaValueNow] = [low, high, Number.isNaN(now) ? low : now].map((x) => String(Number(x.toFixed(6))));
    Object.assign(element, { ariaLabel: handle.label, ariaValueText: text || "none", ariaValueMin, ariaValueMax, ariaValueNow });
    setText(part(element, "span"), words);
    if (handle.ruler) drawLayer(pen, view, handle.ruler, { from: 0, to: 1, fresh: 1, phase: 1 });
    if (!moved) return;
    for (const layer of stops?.preview ?? []) {
      const [from, to] = shownRows(layer, moved.stop);
      drawLayer(pen, view, layer, { from, to, fresh: to, phase: 1 });
    }
    if (!anchor) return;
    pen.save();
    Object.assign(pen, { strokeStyle: view.look.ink, lineWidth: 2 });
    pen.setLineDash([6, 4]);
    pen.beginPath();
    pen.moveTo(view.X(anchor[0]), view.Y(anchor[1]));
    pen.lineTo(px, py);
    pen.stroke();
    pen.restore();
  }
}

/**
 * Keeps a scene's axes and handles from changing under the hand. A clock's axis follows the run all the same.
 * @type {(scene: Scene, before: Scene) => void}
 */
function holdStill(scene, before) {
  if (scene.panels.length !== before.panels.length) return;
  scene.panels.forEach((panel, i) => {
    const old = before.panels[i];
    for (const way of /** @type {const} */ (["x", "y"])) {
      const [now, was] = [panel[way], old[way]];
      if (!now.grow && now.log === was.log && now.names.length === was.names.length) Object.assign(now, { low: was.low, high: was.high });
    }
    panel.handles.push(...old.handles.filter(({ name }) => !panel.handles.some((handle) => handle.name === name)));
  });
}

/** @typedef {{x: number, y: number, across: number, down: number}} Box its centre, and half its width and height */

/** @type {(a: Box, b: Box) => number} */
function sharedArea(a, b) {
  const width = Math.min(a.x + a.across, b.x + b.across) - Math.max(a.x - a.across, b.x - b.across);
  const height = Math.min(a.y + a.down, b.y + b.down) - Math.max(a.y - a.down, b.y - b.down);
  return Math.max(0, width) * Math.max(0, height);
}

/**
 * Puts each label above its handle, or on the side where it hides least of the knobs and their labels.
 * Sizes are estimated, as measuring them would cost a layout in every frame.
 * @type {(handles: HandleView[], view: View) => void}
 */
function placeLabels(handles, { left, right, top, bottom, look }) {
  const knobs = handles.filter(({ handle }) => handle.look === "knob");
  const taken = knobs.map(({ centre: [x, y] }) => ({ x, y, across: 12, down: 12 }));
  for (const { element, handle, centre: [x, y] } of handles) {
    const label = part(element, "span");
    const [across, down] = [(3.3 * label.textContent.length + 6) * look.zoom, 9 * look.zoom];
    const inside = clamp(x, left + across - 16, right - across + 8);
    const sides = [[inside, y - 16 - down], [inside, y + 16 + down], [x + 16 + across, y], [x - 16 - across, y]];
    const boxes = sides.map(([x, y]) => ({ x, y, across, down }));
    const costs = boxes.map((box) => {
      const fits = box.y - down >= top - 4 && box.y <= bottom + 4 && box.x - across >= left - 17 && box.x + across <= right + 9;
      return fits ? taken.reduce((sum, other) => sum + sharedArea(box, other), 0) : Infinity;
    });
    const best = boxes[costs.indexOf(Math.min(...costs))];
    if (handle.look === "knob") taken.push(best);
    Object.assign(label.style, { marginLeft: `${best.x - x}px`, marginTop: `${best.y - y}px` });
  }
}
