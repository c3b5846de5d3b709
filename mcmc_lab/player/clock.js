// The timeline: which tick is shown, and how it moves on.

const TWEEN_SECONDS = 0.6;
const FASTEST_TWEEN = 10; // ticks a second

class Clock {
  constructor() {
    this.last = 0;
    this.now = 0;
    this.playing = false;
    /** Ticks a second; 0 starts slowly and gathers pace. */
    this.speed = 0;
    /** How far the move of the current tick has come, from 0 to 1. */
    this.phase = 1;
    this.owed = 0;
    this.secondsPlayed = 0;
    /** About how long a run takes once the pace has gathered. */
    this.secondsAtPace = 8;
    /** The last link or scenario that set the tick. */
    this.visit = -1;
  }

  /** A new run keeps the place, and a clock at the end stays at the end. @param {number} last */
  fit(last) {
    this.now = this.now >= this.last ? last : Math.min(this.now, last);
    this.last = last;
  }

  /** @param {number} tick */
  rest(tick) {
    Object.assign(this, { now: Math.max(0, Math.min(tick, this.last)), playing: false, phase: 1 });
  }

  step() {
    const moves = this.now < this.last;
    this.rest(this.now + 1);
    if (moves) this.phase = 0;
  }

  toggle() {
    if (this.playing) return this.rest(this.now);
    if (this.now >= this.last) this.now = 0;
    Object.assign(this, { playing: true, owed: 0.8, secondsPlayed: 0 });
  }

  rate() {
    return this.speed || Math.min(1.5 * 1.6 ** Math.max(0, this.secondsPlayed - 2), Math.max(3, this.last / this.secondsAtPace));
  }

  /** @param {number} seconds since the last frame */
  advance(seconds) {
    const rate = this.playing ? this.rate() : 0;
    this.phase = Math.min(1, this.phase + seconds * Math.max(1 / TWEEN_SECONDS, 1.3 * rate));
    if (!this.playing) return;
    this.secondsPlayed += seconds;
    this.owed += rate * seconds;
    if (this.owed < 1) return;
    if (this.now >= this.last) return this.rest(this.last);
    this.now = Math.min(this.last, this.now + Math.floor(this.owed));
    this.owed %= 1;
    this.phase = rate <= FASTEST_TWEEN ? 0 : 1;
  }
}
