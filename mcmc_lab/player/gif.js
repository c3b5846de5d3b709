// Writes a looping GIF, the one animation that every slide program plays. Browsers have no encoder for it.

/** Five bits of each of red, green and blue. @type {(rgba: Uint8ClampedArray, i: number) => number} */
const colourBin = (rgba, i) => ((rgba[i] >> 3) << 10) | ((rgba[i + 1] >> 3) << 5) | (rgba[i + 2] >> 3);

/** @type {(value: number) => number[]} */
const twoBytes = (value) => [value & 255, value >> 8];

const UNCHANGED = 255; // the palette's transparent entry

class Gif {
  /** The palette is the commonest colours of `samples`. @param {ImageData[]} samples */
  constructor(samples) {
    const [counts, colours] = [new Uint32Array(1 << 15), new Uint8Array(3 << 15)];
    for (const { data } of samples) {
      for (let i = 0; i < data.length; i += 4) {
        const bin = colourBin(data, i);
        if (counts[bin]++ === 0) colours.set(data.subarray(i, i + 3), 3 * bin);
      }
    }
    const commonest = [...counts.keys()].filter((bin) => counts[bin]).sort((a, b) => counts[b] - counts[a]);
    this.palette = commonest.slice(0, UNCHANGED).map((bin) => [...colours.subarray(3 * bin, 3 * bin + 3)]);
    this.nearest = new Int16Array(1 << 15).fill(-1);
    const { width, height } = samples[0];
    this.size = [...twoBytes(width), ...twoBytes(height)];
    this.shown = new Uint8Array(width * height).fill(UNCHANGED);
    const table = Array.from({ length: 256 }, (_, i) => this.palette[i] ?? [0, 0, 0]).flat();
    const [signature, extension] = ["GIF89a", "NETSCAPE2.0"].map((text) => new TextEncoder().encode(text));
    const loopForEver = [0x21, 0xff, 11, ...extension, 3, 1, 0, 0, 0];
    this.parts = [Uint8Array.of(...signature, ...this.size, 0xf7, 0, 0, ...table, ...loopForEver)];
  }

  /** @type {(frame: ImageData, seconds: number) => void} */
  add({ data }, seconds) {
    const indices = new Uint8Array(this.shown.length);
    for (let pixel = 0; pixel < indices.length; pixel++) {
      const index = this.paletteIndex(data, 4 * pixel);
      indices[pixel] = index === this.shown[pixel] ? UNCHANGED : index;
      this.shown[pixel] = index;
    }
    const timing = [0x21, 0xf9, 4, 0b101, ...twoBytes(Math.round(100 * seconds)), UNCHANGED, 0];
    const frame = [...timing, 0x2c, 0, 0, 0, 0, ...this.size, 0, 8];
    const packed = lzw(indices);
    for (let at = 0; at < packed.length; at += 255) {
      frame.push(Math.min(255, packed.length - at), ...packed.slice(at, at + 255));
    }
    this.parts.push(new Uint8Array([...frame, 0]));
  }

  /** @type {(rgba: Uint8ClampedArray, i: number) => number} */
  paletteIndex(rgba, i) {
    const bin = colourBin(rgba, i);
    if (this.nearest[bin] < 0) {
      const gaps = this.palette.map((rgb) => Math.hypot(...rgb.map((value, k) => value - rgba[i + k])));
      this.nearest[bin] = gaps.indexOf(Math.min(...gaps));
    }
    return this.nearest[bin];
  }

  file() {
    return new Blob([...this.parts, Uint8Array.of(0x3b)]);
  }
}

/** GIF's variable-width Lempel-Ziv-Welch coding of 8-bit indices. @type {(indices: Uint8Array) => number[]} */
function lzw(indices) {
  const [CLEAR, END] = [256, 257];
  /** @type {number[]} */
  const packed = [];
  /** @type {Map<number, number>} */
  const codes = new Map();
  let [width, bits, held, prefix] = [9, 0, 0, indices[0]];
  /** @param {number} code */
  const write = (code) => {
    for (held |= code << bits, bits += width; bits >= 8; bits -= 8, held >>= 8) packed.push(held & 255);
  };
  write(CLEAR);
  for (let i = 1; i < indices.length; i++) {
    const longer = codes.get((prefix << 8) | indices[i]);
    if (longer !== undefined) {
      prefix = longer;
      continue;
    }
    write(prefix);
    const next = END + 1 + codes.size;
    if (next === 4096) {
      write(CLEAR);
      codes.clear();
      width = 9;
    } else {
      if (next === 1 << width) width++;
      codes.set((prefix << 8) | indices[i], next);
    }
    prefix = indices[i];
  }
  write(prefix);
  if (END + 1 + codes.size === 1 << width && width < 12) width++;
  write(END);
  return bits ? [...packed, held] : packed;
}
