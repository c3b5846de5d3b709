// Where values fall on a panel, and the axes that say so.

/**
 * @typedef {{X: (x: number) => number, Y: (y: number) => number, x: Axis, y: Axis, left: number,
 *   top: number, right: number, bottom: number, look: Look}} View
 */

const FAR = 1e5; // pixels; canvases drop paths with points much farther out

/**
 * @param {Axis} axis
 * @param {number} from the pixel of `axis.low`
 * @param {number} to the pixel of `axis.high`
 * @returns {(value: number) => number}
 */
function scale({ low, high, log }, from, to) {
  const warp = log ? (/** @type {number} */ value) => Math.log(Math.max(value, 0)) : Number;
  const [start, slope] = [warp(low), (to - from) / (warp(high) - warp(low))];
  return (value) => Math.max(-FAR, Math.min(FAR, from + (warp(value) - start) * slope));
}

/**
 * @param {Axis} axis
 * @param {number} share 0 at `axis.low`, 1 at `axis.high`
 */
function valueAt({ low, high, log }, share) {
  return log ? low * (high / low) ** share : low + (high - low) * share;
}

/** The values at a pixel. @type {(view: View, px: number, py: number) => [number, number]} */
function pointAt({ x, y, left, top, right, bottom }, px, py) {
  return [valueAt(x, (px - left) / (right - left)), valueAt(y, (bottom - py) / (bottom - top))];
}

/**
 * @param {number} size
 * @returns {number} the next of 1, 2, 5, 10, 20...
 */
function roundUp(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((first) => first * power >= size) ?? 10);
}

/**
 * @param {Axis} axis
 * @param {number} most about how many labels fit
 * @returns {[number, string][]}
 */
function axisLabels({ low, high, log, names }, most) {
  if (names.length) return names.map((name, i) => [i, name]);
  [low, high] = [Math.min(low, high), Math.max(low, high)];
  /** @type {[number, string][]} */
  const labels = [];
  if (log && high / low >= 8) {
    const decades = Math.log10(high / low);
    const stride = Math.ceil(decades / most);
    for (let power = stride * Math.floor(Math.log10(low) / stride); 10 ** power <= high; power += stride) {
      for (const first of decades * 2 <= most || decades < 1.5 ? [1, 2, 5] : [1]) {
        const value = Number(`${first}e${power}`);
        if (value >= low && value <= high) labels.push([value, shortNumber(value)]);
      }
    }
    return labels;
  }
  let gap = roundUp((high - low) / most);
  if (Math.floor(high / gap) <= Math.ceil(low / gap)) gap = roundUp(gap / 2.6); // one label gives no scale
  for (let i = Math.ceil(low / gap - 1e-9); i * gap <= high + gap / 1e9 && labels.length < 50; i++) {
    labels.push([i * gap, shortNumber(Number((i * gap).toPrecision(14)))]);
  }
  return labels;
}

/** @param {number} value */
function shortNumber(value) {
  const extreme = value !== 0 && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-3);
  return (extreme ? value.toExponential().replace("+", "") : String(value)).replaceAll("-", "−");
}

/**
 * Draws the axes, and leaves the rest of the canvas to the layers.
 * @param {Pen} pen
 * @param {{x: Axis, y: Axis, square: boolean, indent?: number}} ranges `indent` is the least left margin, in ems
 * @param {number} width
 * @param {number} height
 * @param {Look} look
 * @returns {View}
 */
function drawAxes(pen, { x, y, square, indent = 0 }, width, height, look) {
  const em = 12 * look.zoom;
  pen.font = `${em}px ${look.font}`;
  const [top, right] = [em / 2, width - em / 2];
  const bottom = height - (x.hidden ? em / 2 : em * (x.label ? 2.8 : 1.6));
  const upLabels = () => (y.hidden ? [] : axisLabels(y, Math.max(3, (bottom - top) / em / 2.4)));
  const widest = Math.min(width / 4, Math.max(0, ...upLabels().map(([, text]) => pen.measureText(text).width)));
  const left = Math.max(em * indent, y.hidden ? em / 2 : widest + em * (y.label ? 2 : 0.7));
  if (square) {
    const unit = Math.max((x.high - x.low) / (right - left), (y.high - y.low) / (bottom - top));
    [x, y] = [widened(x, unit * (right - left)), widened(y, unit * (bottom - top))];
  }
  const [X, Y] = [scale(x, left, right), scale(y, bottom, top)];

  /** @type {(text: string, atX: number, atY: number, room: number) => void} */
  const write = (text, atX, atY, room) => {
    pen.globalAlpha = 0.8;
    pen.fillText(text, atX, atY, room);
    pen.globalAlpha = 0.09;
  };
  Object.assign(pen, { fillStyle: look.ink, textBaseline: "middle", textAlign: "right", globalAlpha: 0.09 });
  let taken = Infinity;
  for (const [value, text] of upLabels()) {
    if (Math.abs(Y(value) - taken) < em || Y(value) < top - 1 || Y(value) > bottom + 1) continue;
    taken = Y(value);
    write(text, left - em / 3, taken, widest + em);
    pen.fillRect(left, Math.round(taken), right - left, 1);
  }
  pen.textAlign = "center";
  taken = -Infinity;
  for (const [value, text] of x.hidden ? [] : axisLabels(x, Math.max(3, (right - left) / em / 4))) {
    const room = x.names.length && x.names.length <= 12 ? (right - left) / x.names.length - 5 : width;
    const half = Math.min(pen.measureText(text).width, room) / 2;
    const at = clamp(X(value), half, width - half - 2);
    if (at - half < taken + 4 || X(value) < left - 1 || X(value) > right + 1) continue;
    taken = at + half;
    write(text, at, bottom + em * 0.9, room);
    if (!x.names.length) pen.fillRect(Math.round(X(value)), top, 1, bottom - top);
  }
  if (!x.hidden) {
    write(x.label, (left + right) / 2, height - em * 0.65, right - left);
    pen.globalAlpha = 0.35;
    pen.fillRect(left, Math.round(bottom), right - left, 1);
  }
  if (!y.hidden) {
    pen.rotate(-Math.PI / 2);
    write(y.label, -(top + bottom) / 2, em * 0.7, bottom);
    pen.rotate(Math.PI / 2);
  }
  return { X, Y, x, y, left, top, right, bottom, look };
}

/**
 * @param {Axis} axis
 * @param {number} length
 * @returns {Axis}
 */
function widened(axis, length) {
  const middle = (axis.low + axis.high) / 2;
  return { ...axis, low: middle - length / 2, high: middle + length / 2 };
}
