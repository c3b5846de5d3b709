// What Explore shows of a run: the player, the notes above it, and the estimates under it.

// Milliseconds for which the estimates, and then the sections, may stand beside newer settings than their own.
const LATE = { estimates: 600, sections: 2000 };

const PICTURE_HTML = `<div>
  <div class="lab notes"><div class="notices"></div><p class="scenario" hidden></p></div>
  <div class="stage"></div>
</div>`;

class Picture {
  /**
   * @param {Form} form
   * @param {() => Options} options those of the player that are Explore's to set
   */
  constructor(form, options) {
    this.form = form;
    this.options = options;
    this.root = fromHtml(PICTURE_HTML);
    this.stage = part(this.root, ".stage");
    this.results = fromHtml('<div class="results"></div>');
    /** @type {Player | null} */
    this.player = null;
    /** @type {{run: number, bytes: Uint8Array} | null} */
    this.scene = null;
    /** Where the player is sent, each time that `visit` changes. @type {Options} */
    this.place = {};
    this.timers = { estimates: 0, sections: 0 };
    this.shown = "";
  }

  /** @type {(reply: Reply, bytes: Uint8Array, held: boolean, superseded: boolean) => void} */
  show(reply, bytes, held, superseded) {
    const { results, stage } = this;
    const hadFault = stage.hidden;
    clearTimeout(this.timers.estimates);
    this.timers.estimates = 0;
    results.classList.toggle("late", Boolean(reply.short) || (superseded && results.classList.contains("late")));
    if (reply.fault) results.replaceChildren(alertElement(reply.fault, "fault"));
    else if (reply.results) results.innerHTML = reply.results;
    for (const verdict of results.querySelectorAll(".success, .warning")) verdict.role = "status";
    if (String(reply.shown) !== this.shown) part(this.root, ".scenario").hidden = true; // the page changes anyway
    this.shown = String(reply.shown);
    if (reply.arrival) {
      this.place = { visit: reply.serial, step: reply.arrival.step };
      part(this.root, ".notices").replaceChildren(...reply.arrival.notices.map((text) => alertElement(text, "warning")));
    }
    // A handle that has been dragged too far must stay in the hand, to be brought back.
    stage.hidden = Boolean(reply.fault) && (hadFault || !this.handles.some(({ grip }) => grip));
    if (reply.run !== undefined) this.scene = { run: reply.run, bytes };
    this.draw(held && !hadFault);
  }

  /** @param {boolean} holdAxes */
  draw(holdAxes) {
    if (!this.scene || this.stage.hidden) return;
    const options = { key: this.form.route, run: this.scene.run, holdAxes, ...this.place, ...this.options() };
    this.player = /** @type {Player} */ (mount(this.stage, this.scene.bytes, options));
  }

  /** The note keeps its room when it no longer applies, so that the pictures stay put. @param {string | null} [id] */
  showScenario(id) {
    const [note, scenario] = [part(this.root, ".scenario"), this.form.scenarios.find((each) => each.id === id)];
    if (scenario) Object.assign(note, { innerHTML: scenario.note, hidden: false });
    note.style.visibility = scenario ? "" : "hidden";
  }

  /** @param {{answered: boolean, done: boolean, held: boolean}} progress */
  markLateness({ answered, done, held }) {
    const { results, timers } = this;
    results.ariaBusy = String(!done);
    if (!answered) timers.estimates ||= setTimeout(() => results.classList.add("late"), LATE.estimates);
    clearTimeout(timers.sections);
    if (done) results.classList.remove("sections-late");
    else if (!held) timers.sections = setTimeout(() => results.classList.add("sections-late"), LATE.sections);
  }

  get handles() {
    return this.player?.stage.panels.flatMap((panel) => [...panel.handles.values()]) ?? [];
  }

  /** A short run would lose the step at which the visitor has paused. */
  get restsAtEnd() {
    const clock = this.player?.clock;
    return !clock || clock.now >= clock.last;
  }

  /** @type {(detail: {name: string, kind: string, body: Uint8Array}) => void} from saver.js */
  save({ name, kind, body }) {
    if (!this.player) return;
    const { stage, clock } = this.player;
    if (kind === "picture") savePicture(stage.panels, name);
    else if (kind === "animation") saveAnimation(stage.panels, clock.last, name);
    else saveFile(`${name}.html`, new TextDecoder().decode(body).replace('data-step=""', `data-step="${clock.now}"`));
  }
}

/** @type {(text: string, className: string) => HTMLElement} */
function alertElement(text, className) {
  return Object.assign(textElement("p", text), { className, role: "alert" });
}
