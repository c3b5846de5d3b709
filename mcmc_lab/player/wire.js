// Reads the bytes that scene/wire.py writes.

/**
 * @typedef {Float64Array & {words?: string[]}} Column
 * @typedef {{label: string, low: number, high: number, log: boolean, names: string[], grow: boolean,
 *   hidden: boolean}} Axis
 * @typedef {{mark: string, colour: string | null, show: "all" | "latest" | number, symbol: string,
 *   dash?: boolean, tween?: boolean, width: number, label: string, grid: [number, number, number],
 *   columns: Record<string, Column>}} Layer `grid` is the height, width and bits a cell of a layer of cells
 * @typedef {{values: number[], x: Column, y: Column, texts: string[], preview: Layer[]}} Stops
 * @typedef {{name: string, label: string, x: number, y: number, value: number | null, stops: Stops | null,
 *   step: [number, number], look: string, anchor: [number, number] | null, ruler?: Layer | null,
 *   canvas?: Layer | null}} Handle
 * @typedef {{title: string, description: string, span: [number, number], square: boolean, x: Axis,
 *   y: Axis, layers: Layer[], handles: Handle[], indent?: number}} Panel
 * @typedef {{templates: string[], lines: number[][], tick: Column, case: Column,
 *   columns: Record<string, Column>}} Caption
 * @typedef {{last: number, clock: string, code: string[], panels: Panel[], captions: Caption[]}} Scene
 */

const ARRAY_TYPES = { u1: Uint8Array, u2: Uint16Array, f4: Float32Array, f8: Float64Array };

/**
 * @param {Uint8Array} bytes
 * @returns {any} the JSON on the first line
 */
function firstLine(bytes) {
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(10))));
}

/** @param {Uint8Array} bytes */
function afterFirstLine(bytes) {
  return bytes.subarray(bytes.indexOf(10) + 1);
}

/**
 * A copy of part of the JSON, with the columns that it points to. A story reads a scene only to show it.
 * @type {(json: any, body: Uint8Array) => any}
 */
function withColumns(json, body) {
  if (json === null || typeof json !== "object") return json;
  if (Array.isArray(json)) return json.map((item) => withColumns(item, body));
  if (typeof json.origin === "number") return decodeColumn(json, body);
  return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, withColumns(item, body)]));
}

/**
 * @param {{n: number, origin: number, stride: number, kind?: keyof ARRAY_TYPES, at: number,
 *   words?: string[]}} stored
 * @param {Uint8Array} body
 * @returns {Column}
 */
function decodeColumn({ n, origin, stride, kind, at, words }, body) {
  const column = new Float64Array(n);
  if (kind) {
    const type = ARRAY_TYPES[kind];
    // The bytes arrive unaligned, and copying aligns them.
    column.set(new type(new Uint8Array(body.subarray(at, at + n * type.BYTES_PER_ELEMENT)).buffer));
  }
  for (let i = 0; i < n; i++) column[i] += kind ? origin : origin + i * stride;
  return Object.assign(column, { words });
}

/**
 * @param {Column} ticks
 * @param {number} tick
 * @param {boolean} [before] leave out the rows at `tick` itself
 * @returns {number} how many rows have come by `tick`
 */
function rowsBy(ticks, tick, before = false) {
  let [low, high] = [0, ticks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (before ? ticks[middle] < tick : ticks[middle] <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Layer} layer
 * @param {number} now
 * @returns {[number, number]} the first row shown, and one past the last
 */
function shownRows({ show, columns: { x, tick } }, now) {
  if (!tick) return [0, x.length];
  const end = rowsBy(tick, now);
  if (show === "all" || end === 0) return [0, end];
  return [show === "latest" ? rowsBy(tick, tick[end - 1], true) : rowsBy(tick, now - show), end];
}
