// Reads the bytes that scene/wire.py writes. The player's files are joined into one module, in the
// order given in __init__.py, so they share a scope.

/**
 * @typedef {Float64Array & {words?: string[]}} Column
 * @typedef {{label: string, low: number, high: number, log: boolean, names: string[], grow: boolean,
 *   hidden: boolean}} Axis
 * @typedef {{mark: string, colour: string | null, show: "all" | "latest" | number, symbol: string,
 *   dash: boolean, tween: boolean, width: number, label: string, columns: Record<string, Column>}} Layer
 * @typedef {{title: string, description: string, span: [number, number], square: boolean, x: Axis,
 *   y: Axis, layers: Layer[]}} Panel
 * @typedef {{templates: string[], lines: number[][], tick: Column, case: Column,
 *   columns: Record<string, Column>}} Caption
 * @typedef {{last: number, clock: string, code: string[], panels: Panel[], captions: Caption[]}} Scene
 * @typedef {{key: string, run: number, linked: boolean, step: number | null, visit: number,
 *   reveal: string, presenting: boolean}} Options
 */

const ARRAY_TYPES = { u1: Uint8Array, u2: Uint16Array, f4: Float32Array, f8: Float64Array };

/**
 * @param {Uint8Array} bytes
 * @param {(key: string, value: any) => any} [revive]
 * @returns {any} the JSON on the first line
 */
function firstLine(bytes, revive) {
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(10))), revive);
}

/** @param {Uint8Array} bytes */
function afterFirstLine(bytes) {
  return bytes.subarray(bytes.indexOf(10) + 1);
}

/**
 * @param {Uint8Array} bytes
 * @returns {Scene}
 */
function decodeScene(bytes) {
  const body = afterFirstLine(bytes);
  return firstLine(bytes, (_, value) => (typeof value?.origin === "number" ? decodeColumn(value, body) : value));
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
