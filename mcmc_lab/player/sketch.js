// A pad on which to draw a curve: a height at each of evenly spaced knots.

/** @typedef {{knots: number[], tallest: number, colour: string}} Sketch */

const PAD_HTML = `<div class="lab sketch">
  <p><strong>Draw your own curve.</strong> Drag across the pad, or use the arrow keys. <button>Clear</button></p>
  <canvas role="slider" tabindex="0" aria-label="Your curve" aria-valuemin="0"></canvas>
</div>`;

class SketchPad {
  /**
   * @param {Sketch} sketch
   * @param {(heights: number[]) => void} onDrawn
   */
  constructor(sketch, onDrawn) {
    this.root = fromHtml(PAD_HTML);
    /** @type {HTMLCanvasElement} */
    this.canvas = part(this.root, "canvas");
    this.sketch = sketch;
    this.onDrawn = onDrawn;
    this.heights = sketch.knots.map(() => 0);
    /** The knot under the pen or the keys. */
    this.knot = sketch.knots.length >> 1;
    this.penIsDown = false;
    /** @type {View | null} */
    this.view = null;
    const { canvas } = this;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.strokeTo(event);
    };
    canvas.onpointermove = (event) => this.penIsDown && this.strokeTo(event);
    canvas.onpointerup = canvas.onpointercancel = () => (this.penIsDown = false);
    canvas.onkeydown = (event) => this.press(event);
    canvas.onfocus = canvas.onblur = () => this.draw();
    part(this.root, "button").onclick = () => onDrawn(sketch.knots.map(() => 0));
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** @param {number[]} heights */
  show(heights) {
    this.heights = heights;
    this.draw();
  }

  /** @param {PointerEvent} event */
  strokeTo({ offsetX, offsetY }) {
    if (!this.view) return;
    const [{ knots, tallest }, heights] = [this.sketch, [...this.heights]];
    const [x, y] = pointAt(this.view, offsetX, offsetY);
    const to = clamp(Math.round((x - knots[0]) / (knots[1] - knots[0])), 0, knots.length - 1);
    const [from, height] = [this.penIsDown ? this.knot : to, clamp(y, 0, tallest)];
    const start = heights[from];
    for (let k = Math.min(from, to); k <= Math.max(from, to); k++) {
      heights[k] = Math.round(from === to ? height : start + ((height - start) * (k - from)) / (to - from));
    }
    [this.knot, this.penIsDown] = [to, true];
    this.onDrawn(heights);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [{ tallest }, heights] = [this.sketch, [...this.heights]];
    const [across, up] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -5], ArrowUp: [0, 5] }[event.key] ?? [0, 0];
    if (!across && !up) return;
    event.preventDefault();
    this.knot = clamp(this.knot + across, 0, heights.length - 1);
    heights[this.knot] = clamp(heights[this.knot] + up, 0, tallest);
    this.onDrawn(heights);
    this.draw();
  }

  draw() {
    const { canvas, knot, heights } = this;
    const { knots, tallest, colour } = this.sketch;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width) return;
    const pen = freshPen(canvas, width, height, devicePixelRatio);
    const plain = { label: "", log: false, names: [], grow: false };
    const x = { ...plain, low: knots[0], high: knots[knots.length - 1], hidden: false };
    const y = { ...plain, low: 0, high: tallest, hidden: true };
    const { X, Y } = (this.view = drawAxes(pen, { x, y, square: false }, width, height, lookOf(this.root)));
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, globalAlpha: 1, lineWidth: 2.5, lineJoin: "round" });
    if (canvas.matches(":focus-visible")) pen.fillRect(X(knots[knot]) - 5, Y(heights[knot]) - 5, 10, 10);
    pen.moveTo(X(x.low), Y(0));
    knots.forEach((at, k) => pen.lineTo(X(at), Y(heights[k])));
    pen.lineTo(X(x.high), Y(0));
    pen.stroke();
    pen.globalAlpha = 0.15;
    pen.fill();
    const ariaValueText = `height ${heights[knot]} at x = ${knots[knot]}`;
    Object.assign(canvas, { ariaValueNow: heights[knot], ariaValueMax: tallest, ariaValueText });
  }
}
