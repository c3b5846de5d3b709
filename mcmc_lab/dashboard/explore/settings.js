// The one home of Explore's settings. Each value is the text that a link would carry.

/**
 * @typedef {Record<string, string>} Values
 * @typedef {(values: Values) => Values} Change gives the values that change
 * @typedef {{link: string} | {button: string} | {handle: string, value: HandleValue} |
 *   {cells: string, remove: number | null}} Edit a change that only the server can work out
 * @typedef {{before?: Values}} Gesture one drag, each of whose edits starts from the values before it
 */

const SETTINGS_KEY = `${MEMORY_PREFIX}settings`;

/** What this tab has set: by route, for all lessons, and which keys were last typed by hand. */
const tabMemory = { routes: /** @type {Record<string, Values>} */ ({}), shared: /** @type {Values} */ ({}), typed: /** @type {Record<string, boolean>} */ ({}) };
try {
  Object.assign(tabMemory, JSON.parse(sessionStorage.getItem(SETTINGS_KEY) ?? "{}"));
} catch {} // a browser may refuse storage, and the settings then last until a reload

class OwnedSettings {
  /** @param {Form} form */
  constructor(form) {
    this.form = form;
    /** The values up to the first edit that is still unanswered. */
    this.settled = { ...form.opening, ...tabMemory.routes[form.route] };
    for (const { key, shared } of form.controls) if (shared) this.settled[key] = tabMemory.shared[key] ?? this.settled[key];
    /** That edit and all that came after it, in order. @type {(Change | {edit: Edit, gesture: Gesture})[]} */
    this.queue = [];
    /** Whether the server has yet to be asked about something. */
    this.unsent = false;
  }

  /** As the controls show them. @returns {Values} */
  get values() {
    return this.queue.reduce((values, step) => (typeof step === "function" ? { ...values, ...step(values) } : values), this.settled);
  }

  /** @param {Change} change */
  change(change) {
    const before = this.values;
    const changes = change(before);
    /** @param {string} key */
    const differs = (key) => key in changes && changes[key] !== before[key];
    if (!Object.keys(changes).some(differs) && !this.queue.length) return;
    /** @type {Values} */
    const outdated = {};
    for (const { key, belongsTo } of this.form.controls) {
      if (belongsTo.length && differs(key)) tabMemory.typed[key] = true;
      else if (belongsTo.some(differs) && !tabMemory.typed[key]) outdated[key] = this.form.reset[key];
    }
    this.queue.push((values) => ({ ...outdated, ...change(values) }));
    this.unsent = true;
    this.advance();
  }

  /** @type {(edit: Edit, gesture?: Gesture) => void} */
  edit(edit, gesture = {}) {
    const last = this.queue.at(-1);
    // Of a drag's moves, only the newest matters. The first in the queue may be on its way.
    if (this.queue.length > 1 && typeof last === "object" && last.gesture === gesture) this.queue.pop();
    this.queue.push({ edit, gesture });
    this.unsent = true;
  }

  /** @returns {{values: Values, edit?: Edit}} */
  request() {
    const [first] = this.queue;
    this.unsent = this.queue.length > 1;
    if (typeof first !== "object") return { values: this.settled };
    return { values: (first.gesture.before ??= this.settled), edit: first.edit };
  }

  /** @type {(request: {values: Values, edit?: Edit}, changes: Values) => void} */
  answered({ values, edit }, changes) {
    if (!edit) return;
    for (const key in tabMemory.typed) if (key in changes && changes[key] !== values[key]) delete tabMemory.typed[key];
    this.settled = { ...values, ...changes };
    this.queue.shift();
    this.advance();
  }

  advance() {
    for (let [step] = this.queue; typeof step === "function"; [step] = this.queue) {
      this.settled = { ...this.settled, ...step(this.settled) };
      this.queue.shift();
    }
    const values = (tabMemory.routes[this.form.route] = this.values);
    for (const { key, shared } of this.form.controls) if (shared) tabMemory.shared[key] = values[key];
    try {
      sessionStorage.setItem(SETTINGS_KEY, JSON.stringify(tabMemory));
    } catch {}
  }

  /** Every value, so that a later change of a default cannot alter the link. See docs/links.md. @param {Values} view */
  query(view) {
    const { values } = this;
    const linked = this.form.controls.filter((control) => !control.private).map(({ key }) => [key, values[key]]);
    return new URLSearchParams([["v", this.form.version], ["full", "1"], ...linked, ...Object.entries(view), ["end", "1"]]);
  }
}
