// One painter for each mark of scene/marks.py.

/**
 * Paints rows `from` to `to` (not included). Rows from `fresh` on are `phase` (0 to 1) of their way in.
 * @typedef {{from: number, to: number, fresh: number, phase: number}} Rows
 * @typedef {(pen: Pen, view: View, layer: Layer, rows: Rows) => void} Painter
 */

/** @type {Record<string, number>} */
const USUAL_ALPHA = { band: 0.25, bars: 0.65, rects: 0.65, histogram: 0.55 };
const FEW_DRAWS = 100;
const LONG_LINE = 1500; // rows; longer lines are one device pixel wide, which is many times faster

/** @type {(from: number, to: number, share: number) => number} */
const mix = (from, to, share) => from + (to - from) * share;

/** @type {(pen: Pen, symbol: string, x: number, y: number, r: number) => void} */
function drawSymbol(pen, symbol, x, y, r) {
  if (symbol === "square" || (symbol === "dot" && r < 2)) return pen.fillRect(x - r, y - r, 2 * r, 2 * r);
  pen.beginPath();
  if (symbol === "cross") {
    for (const tilt of [r, -r]) {
      pen.moveTo(x - r, y - tilt);
      pen.lineTo(x + r, y + tilt);
    }
  } else if (symbol === "diamond") {
    for (const [dx, dy] of [[0, 1], [1, 0], [0, -1], [-1, 0]]) pen.lineTo(x + 1.3 * r * dx, y + 1.3 * r * dy);
  } else pen.arc(x, y, r, 0, 2 * Math.PI);
  if (symbol === "dot" || symbol === "diamond") return pen.fill();
  pen.lineWidth = Math.max(1, Math.min(2.5, r / 2.2));
  pen.stroke();
}

/** @type {Painter} */
function drawLine(pen, { X, Y }, { mark, dash, columns: { x, y, tick } }, { from, to, fresh, phase }) {
  const first = mark === "line" && fresh > from ? fresh - 1 : fresh;
  const reach = fresh < to ? mix(first, to - 1, phase) : to - 1;
  let lifted = true;
  pen.beginPath();
  for (let i = from; i < reach + 1; i++) {
    let [px, py] = [X(x[i]), Y(y[i])];
    if (mark === "paths" && tick && tick[i] !== tick[i - 1]) lifted = true;
    if (i > reach && !lifted) [px, py] = [mix(px, X(x[i - 1]), i - reach), mix(py, Y(y[i - 1]), i - reach)];
    if (lifted) pen.moveTo(px, py);
    else pen.lineTo(px, py);
    lifted = Number.isNaN(px + py);
    // Stroking one long path costs far more than stroking its pieces.
    if (i % 128 === 127 && !dash) {
      pen.stroke();
      pen.beginPath();
      pen.moveTo(px, py);
    }
  }
  pen.stroke();
}

/** @type {Painter} */
function drawSegments(pen, { X, Y, look }, layer, { from, to, fresh, phase }) {
  const { x, y, x2, y2, size, alpha } = layer.columns;
  pen.beginPath();
  for (let i = from; i < to; i++) {
    const [px, py, share] = [X(x[i]), Y(y[i]), i < fresh ? 1 : phase];
    const [qx, qy] = [mix(px, X(x2[i]), share), mix(py, Y(y2[i]), share)];
    const restyled = (size && size[i] !== size[i - 1]) || (alpha && alpha[i] !== alpha[i - 1]);
    if (restyled || i % 128 === 127) {
      pen.stroke();
      pen.beginPath();
      if (size) pen.lineWidth = size[i] * look.zoom;
      if (alpha) pen.globalAlpha = alpha[i];
    }
    if (Number.isNaN(px + py + qx + qy)) continue;
    pen.moveTo(px, py);
    pen.lineTo(qx, qy);
    if (layer.mark === "arrows" && (px !== qx || py !== qy)) {
      const [back, head] = [Math.atan2(py - qy, px - qx), 6 * look.zoom + 1.5 * pen.lineWidth];
      for (const turn of [-0.42, 0.42]) {
        pen.moveTo(qx + head * Math.cos(back + turn), qy + head * Math.sin(back + turn));
        pen.lineTo(qx, qy);
      }
    }
  }
  pen.stroke();
}

/** @type {Record<string, Painter>} */
const PAINTERS = {
  line: drawLine,
  paths: drawLine,
  segments: drawSegments,
  arrows: drawSegments,
  cells: drawCells,
  letters: drawLetters,

  points(pen, { X, Y, look }, { symbol, columns: { x, y, size, alpha } }, { from, to, fresh, phase }) {
    pen.setLineDash([]);
    for (let i = from; i < to; i++) {
      let [px, py] = [X(x[i]), Y(y[i])];
      const before = i - (to - fresh);
      if (i >= fresh && before >= 0) [px, py] = [mix(X(x[before]), px, phase), mix(Y(y[before]), py, phase)];
      if (alpha && alpha[i] !== alpha[i - 1]) pen.globalAlpha = alpha[i];
      drawSymbol(pen, symbol, px, py, Math.max(0, size?.[i] ?? 3) * look.zoom);
    }
  },

  band(pen, { X, Y }, { columns: { x, y, y2 } }, { from, to }) {
    pen.beginPath();
    for (let i = from; i < to; i++) pen.lineTo(X(x[i]), Y(y[i]));
    for (let i = to - 1; i >= from; i--) pen.lineTo(X(x[i]), Y(y2?.[i] ?? 0));
    pen.fill();
  },

  bars(pen, { X, Y }, { width, columns: { x, y, y2, alpha } }, { from, to }) {
    for (let i = from; i < to; i++) {
      const [left, top] = [X(x[i] - width / 2), Y(y[i])];
      if (alpha) pen.globalAlpha = alpha[i];
      pen.fillRect(left, top, Math.max(1, X(x[i] + width / 2) - left), Y(y2?.[i] ?? 0) - top);
    }
  },

  rects(pen, { X, Y }, { columns: { x, y, x2, y2, alpha } }, { from, to }) {
    for (let i = from; i < to; i++) {
      if (alpha) pen.globalAlpha = alpha[i];
      pen.fillRect(X(x[i]), Y(y[i]), X(x2[i]) - X(x[i]), Y(y2[i]) - Y(y[i]));
    }
  },

  text(pen, { X, Y, look, left, right }, { columns: { x, y, text, size } }, { from, to }) {
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    for (let i = from; i < to; i++) {
      pen.font = `600 ${(size?.[i] ?? 13) * look.zoom}px ${look.font}`;
      const words = text.words?.[text[i]] ?? formatNumber(text[i]);
      const [at, half] = [X(x[i]), pen.measureText(words).width / 2];
      if (at < left || at > right) continue;
      pen.fillText(words, Math.max(left + half, Math.min(right - half, at)), Y(y[i]));
    }
  },

  histogram(pen, { X, Y, y }, { columns: { x, y: weight, edges } }, { from, to }) {
    const bins = edges.length - 1;
    const [mass, width] = [new Float64Array(bins), (edges[bins] - edges[0]) / bins];
    let total = 0; // draws beyond the edges count too, so the bars stay true densities
    for (let i = from; i < to; i++) {
      const [bin, amount] = [Math.floor((x[i] - edges[0]) / width), weight?.[i] ?? 1];
      if (bin >= 0 && bin < bins) mass[bin] += amount;
      total += amount;
    }
    // The first few draws make bars far taller than the panel. With no scale to belie, they shrink to fit.
    if (y.hidden && !weight) total = Math.max(total, Math.min(FEW_DRAWS, Math.max(...mass) / width / (0.95 * y.high)));
    mass.forEach((amount, bin) => {
      const [left, right, top] = [X(edges[bin]), X(edges[bin + 1]), Y(amount / total / width)];
      const gap = (right - left) * (right - left > 24 ? 0.1 : 0.05);
      pen.fillRect(left + gap, top, right - left - 2 * gap, Y(0) - top);
    });
  },

  stamp(pen, { X, Y }, { columns: { x, y, x2, y2, shapeX, shapeY } }, { from, to }) {
    for (let i = from; i < to; i++) {
      const [wide, tall] = [x2?.[i] ?? 1, y2?.[i] ?? 1];
      pen.beginPath();
      shapeX.forEach((along, k) => pen.lineTo(X(x[i] + wide * along), Y(y[i] + tall * shapeY[k])));
      pen.stroke();
      pen.save();
      pen.globalAlpha *= 0.15;
      pen.fill();
      pen.restore();
    }
  },
};

/** @type {Painter} */
function drawLayer(pen, view, layer, rows) {
  if (rows.from >= rows.to) return;
  const { x, size, alpha } = layer.columns;
  const { left, top, right, bottom, look } = view;
  const colour = layer.colour ?? look.ink;
  const hairline = layer.mark === "line" && layer.show === "all" && (view.x.grow ? view.x.high : x.length) > LONG_LINE;
  pen.save();
  pen.beginPath();
  pen.rect(left - 4, top - 4, right - left + 8, bottom - top + (layer.mark === "points" ? 10 : 5));
  pen.clip();
  Object.assign(pen, {
    fillStyle: colour,
    strokeStyle: colour,
    lineJoin: "round",
    lineWidth: hairline ? 1 / devicePixelRatio : (size?.[rows.from] ?? 2) * look.zoom,
    globalAlpha: alpha?.[rows.from] ?? USUAL_ALPHA[layer.mark] ?? 1,
  });
  if (layer.dash) pen.setLineDash([6 * look.zoom, 4 * look.zoom]);
  PAINTERS[layer.mark](pen, view, layer, rows);
  pen.restore();
}

/**
 * A layer's sign in the legend, in a box 18 by 12 with its corner at the origin.
 * @type {(pen: Pen, layer: Layer, look: Look) => void}
 */
function drawSwatch(pen, { mark, colour, symbol, dash }, look) {
  pen.save();
  Object.assign(pen, { fillStyle: colour ?? look.ink, strokeStyle: colour ?? look.ink });
  pen.globalAlpha = USUAL_ALPHA[mark] ? 0.5 : 1;
  if (mark === "points") drawSymbol(pen, symbol, 9, 6, 4);
  else if (USUAL_ALPHA[mark] || mark === "cells" || mark === "letters") pen.fillRect(3, 1, 12, 10);
  else for (const [at, length] of dash ? [[0, 7], [11, 7]] : [[0, 18]]) pen.fillRect(at, 5, length, 2.5);
  pen.restore();
}
