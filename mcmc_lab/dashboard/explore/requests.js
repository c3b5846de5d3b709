// Asks the server for runs. One request is in flight at a time, and the next holds the newest settings.

/**
 * `changes` answer an edit. `run` names the scene that follows the header, which may be only a `short` start
 * of the run. With `follow`, what Streamlit draws around the player is out of date.
 * @typedef {{serial: number, changes?: Values, shown?: string[], units?: Record<string, number>,
 *   scenario?: string | null, fault?: string, run?: number, short?: boolean, results?: string, follow?: boolean,
 *   arrival?: {step: number | null, goto: string, open: string[], notices: string[]}}} Reply
 */

// Milliseconds for which the hand must rest before costly work starts, as that would hold up its next move.
const REST = { typing: 1200, held: 300, free: 60 };

class Requests {
  /**
   * @param {OwnedSettings} settings
   * @param {{wantsShort: () => boolean, openSections: () => string, onProgress: () => void}} listener
   */
  constructor(settings, listener) {
    this.settings = settings;
    this.listener = listener;
    /** @type {{results?: Port, page?: Port}} */
    this.ports = {};
    /** @type {keyof REST} */
    this.hand = "free";
    /** @type {{serial: number, values: Values, edit?: Edit} | null} */
    this.inFlight = null;
    /** @type {Reply | null} */
    this.reply = null;
    /** The newest replies that the rest of the page has been asked to follow, and has followed. */
    this.followAsked = 0;
    this.followed = 0;
    this.serial = Date.now(); // above those of an earlier stay on this page
    this.timer = 0;
  }

  get isAnswered() {
    return Boolean(this.reply) && !this.inFlight && !this.settings.unsent;
  }

  get isDone() {
    return this.isAnswered && !this.reply?.short && !this.pageIsBehind;
  }

  get pageIsBehind() {
    return Boolean(this.reply?.follow && this.followed < this.reply.serial);
  }

  /** Call it after anything has changed. */
  advance() {
    const { reply, hand } = this;
    /** @type {(action: () => void, wait: number) => void} */
    const after = (action, wait) => void (this.timer = setTimeout(action, wait));
    clearTimeout(this.timer);
    if (!this.inFlight && this.ports.results) {
      if (this.settings.unsent) after(() => this.ask(this.listener.wantsShort()), hand === "typing" ? REST.typing : 0);
      else if (reply?.short) after(() => this.ask(false), REST[hand]);
      else if (this.pageIsBehind) after(() => this.follow(), reply?.arrival ? 0 : REST[hand]);
    }
    this.listener.onProgress();
  }

  /** @param {boolean} short */
  ask(short) {
    const request = this.settings.request();
    this.inFlight = { serial: ++this.serial, ...request };
    const isLink = request.edit && "link" in request.edit;
    this.ports.results?.send({ ...this.inFlight, short: short && !isLink, open: this.listener.openSections() });
  }

  follow() {
    const serial = this.reply?.serial ?? 0;
    if (!this.ports.page || this.followAsked === serial) return;
    this.ports.page.send((this.followAsked = serial));
  }

  /** Whether it answers the request in flight. A rerun repeats the last reply. @param {Reply} reply */
  accept(reply) {
    if (!this.inFlight || reply.serial !== this.inFlight.serial) return false;
    this.settings.answered(this.inFlight, reply.changes ?? {});
    const samePicture = reply.run !== undefined && reply.run === this.reply?.run;
    [this.inFlight, this.reply] = [null, reply];
    // The control that is being dragged belongs to a section, which is then the thing to keep moving.
    if (samePicture && reply.follow && !reply.short) this.follow();
    return true;
  }

  /** @param {number} serial of the request that the page was drawn for */
  hasFollowed(serial) {
    // A server that has lost the session knows of no request, and is simply asked again.
    if (!serial && this.reply) [this.inFlight, this.settings.unsent] = [null, true];
    this.followed = serial;
  }
}
