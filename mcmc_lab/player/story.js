// A story: one beat at a time, with its text, its picture and its one thing to do. See scene/story.py.

/**
 * @typedef {{text: string, reason: string, right: boolean}} Guess
 * @typedef {{kind: "step" | "play" | "predict" | "drag" | "none", start: number, speed: number, question: string,
 *   guesses: Guess[], label: string, texts: string[], scenes: number[], x: Column | null, y: Column, panel: number}} Action
 * @typedef {{heading: string, text: string, scene: number, action: Action, code: string}} Beat
 */

const STORY_HTML = `<div class="lab player story" tabindex="-1">
  <section class="words" aria-label="Story">
    <div aria-live="polite"><h2></h2><div class="text"></div></div>
    <div class="prediction" role="group" aria-label="Prediction">
      <p class="question"></p><div class="guesses"></div><p class="reason" role="status"></p>
    </div>
    <div class="listing"><pre tabindex="0" role="group" aria-label="Python"></pre><button>Copy the code</button></div>
  </section>
  <div class="picture">
    <div class="panels"></div>
    <div class="doing">
      <div class="buttons">
        <button class="step inviting">Step</button><button class="toggle">Play</button><button class="restart">Restart</button>
      </div>
      <label class="slider"><span></span><input type="range" min="0" role="slider" /></label>
      <div class="captions"></div>
    </div>
  </div>
  <nav aria-label="Parts of the story">
    <button class="previous">Back</button>
    <button class="next primary">Next</button>
    <a class="onward primary"></a>
    <span class="dots"></span>
    <button class="explore" title="Every control, and more to read">Explore</button>
  </nav>
</div>`;

class StoryPlayer {
  /** @param {Options} options */
  constructor(options) {
    this.root = fromHtml(STORY_HTML);
    this.options = options;
    this.clock = Object.assign(new Clock(), { secondsAtPace: 4 });
    this.stage = new Stage(this.root, this.clock, {
      onShow: () => setText(part(this.root, ".toggle"), this.clock.playing ? "Pause" : "Play"),
      onMove: (_, choice) => this.choose(Number(choice)),
    });
    /** @type {Beat[]} */
    this.beats = [];
    /** @type {(index: number) => Scene} */
    this.sceneAt = () => this.stage.scene;
    this.look = lookOf(this.root);
    this.place = 0;
    this.visit = -1;
    this.closing = new AbortController();
    this.listen();
  }

  get beat() {
    return this.beats[this.place];
  }

  /** @type {(header: any, body: Uint8Array, look: Look) => void} */
  load(header, body, look) {
    this.beats = withColumns(header.beats, body);
    this.sceneAt = (index) => {
      /** @type {Scene} */
      const scene = withColumns(header.scenes[index], body);
      // Stacked panels share their left edge, so that a value lies straight above itself.
      const stacked = scene.panels.filter(({ span, square }) => span[0] === 12 && !square);
      if (stacked.some(({ y }) => !y.hidden)) for (const panel of stacked) panel.indent = 4;
      return scene;
    };
    this.look = { ...look, zoom: Math.max(look.zoom, this.root.clientWidth < 600 ? 1.05 : 1.2) };
    const dots = this.beats.map((beat, i) => {
      const label = `Beat ${i + 1} of ${this.beats.length}`;
      return Object.assign(textElement("button"), { ariaLabel: label, title: label, onclick: () => this.open(i) });
    });
    part(this.root, ".dots").replaceChildren(...dots);
    if (this.visit >= 0) this.open(this.place);
  }

  arrive() {
    const { visit = 0, beat } = this.options;
    if (visit !== this.visit) this.open((beat ?? 1) - 1);
    this.visit = visit;
  }

  listen() {
    const { root, clock, stage } = this;
    /** @type {(action: () => void) => () => void} */
    const ifOffered = (action) => () => {
      if (part(root, ".buttons").hidden) return;
      action();
      stage.wake();
    };
    const restart = () => clock.rest(this.beat.action.start);
    const actions = {
      previous: () => this.open(this.place - 1),
      next: () => this.open(this.place + 1),
      step: ifOffered(() => (clock.now < clock.last ? clock.step() : restart())),
      toggle: ifOffered(() => (clock.playing ? clock.toggle() : this.play())),
      restart: ifOffered(restart),
      explore: () => this.options.onExplore?.(),
    };
    for (const [name, action] of Object.entries(actions)) part(root, `.${name}`).onclick = action;
    const { previous, next, step, toggle } = actions;
    const [forward, back] = [() => this.place + 1 < this.beats.length && next(), () => this.place && previous()];
    const act = () => (this.beat.action.kind === "step" ? step() : toggle());
    const keys = { ArrowRight: forward, PageDown: forward, ArrowLeft: back, PageUp: back, " ": act, k: act };
    listenForKeys(root, keys, () => Boolean(this.options.takesKeys), this.closing.signal);
    part(root, ".slider input").oninput = () => this.choose(part(root, ".slider input").valueAsNumber);
    part(root, ".onward").onclick = (/** @type {Event} */ event) => this.options.onward?.onClick?.(event);
    part(root, ".listing button").onclick = async () => {
      getSelection()?.selectAllChildren(part(root, "pre"));
      setText(part(root, ".listing button"), await copyText(this.beat.code));
    };
  }

  /** @param {number} place */
  open(place) {
    this.place = clamp(place, 0, this.beats.length - 1);
    const { root, clock, beat, options } = this;
    const { action } = beat;
    this.showWords();
    this.showWayOn();
    part(root, ".buttons").hidden = action.kind !== "step" && action.kind !== "play";
    part(root, ".step").hidden = action.kind !== "step";
    part(root, ".slider").hidden = action.kind !== "drag" || Boolean(action.x);
    clock.speed = action.kind === "step" ? 1.2 : action.speed;
    if (action.kind === "drag") this.choose(action.scenes.indexOf(beat.scene));
    else {
      this.stage.load(this.sceneAt(beat.scene), this.look);
      clock.rest(action.kind === "step" || action.kind === "predict" ? action.start : clock.last);
      if (action.kind === "play" && !stillness.matches) this.play();
      this.stage.wake();
    }
    root.dataset.beat = String(this.place + 1);
    // On a phone the reader has scrolled down to the picture, and the new text begins above it.
    if (this.visit >= 0 && root.getBoundingClientRect().top < 0) root.scrollIntoView();
    options.onBeat?.(this.place + 1, this.place === this.beats.length - 1);
  }

  showWords() {
    const { root, beat } = this;
    setText(part(root, "h2"), beat.heading);
    part(root, ".text").innerHTML = beat.text;
    for (const link of part(root, ".text").querySelectorAll("a")) {
      const { pageOf } = this.options;
      if (pageOf) link.href = pageOf(link.getAttribute("href"));
      else link.replaceWith(link.textContent);
    }
    part(root, ".listing").hidden = !beat.code;
    setText(part(root, "pre"), beat.code);
    setText(part(root, ".listing button"), "Copy the code");
    part(root, ".prediction").hidden = beat.action.kind !== "predict";
    part(root, ".question").innerHTML = beat.action.question ?? "";
    Object.assign(part(root, ".reason"), { innerHTML: "", className: "reason" });
    const buttons = (beat.action.guesses ?? []).map((guess, i) =>
      Object.assign(textElement("button"), { innerHTML: guess.text, ariaPressed: "false", onclick: () => this.answer(i) }),
    );
    part(root, ".guesses").replaceChildren(...buttons);
  }

  showWayOn() {
    const { root, place, options } = this;
    const isLast = place === this.beats.length - 1;
    const focused = root.querySelector(":focus");
    part(root, ".previous").disabled = place === 0;
    part(root, ".next").hidden = isLast;
    part(root, ".explore").hidden = !options.onExplore;
    const { label = "", href = "" } = options.onward ?? {};
    Object.assign(part(root, ".onward"), { hidden: !isLast || !label, textContent: label, href });
    [...part(root, ".dots").children].forEach((dot, i) => (dot.ariaCurrent = i === place ? "step" : null));
    if (focused?.matches("[hidden], :disabled")) root.focus({ preventScroll: true });
  }

  play() {
    const { clock } = this;
    if (clock.now >= clock.last) clock.rest(this.beat.action.start);
    clock.toggle();
    clock.secondsPlayed = 2; // the steps have been seen one by one already
  }

  /** @param {number} chosen */
  answer(chosen) {
    const { root, clock } = this;
    const { guesses, start } = this.beat.action;
    const { right, reason } = guesses[chosen];
    [...part(root, ".guesses").children].forEach((button, i) => {
      Object.assign(button, { ariaPressed: String(i === chosen), className: guesses[i].right ? "right" : "wrong" });
    });
    const verdict = `<strong>${right ? "Right." : "Not quite."}</strong> ${reason}`;
    Object.assign(part(root, ".reason"), { innerHTML: verdict, className: `reason ${right ? "right" : "wrong"}` });
    if (!part(root, ".buttons").hidden) return;
    part(root, ".buttons").hidden = false;
    clock.rest(stillness.matches ? clock.last : start);
    if (!stillness.matches) this.play();
    this.stage.wake();
  }

  /** Shows one of a drag's scenes. @param {number} choice */
  choose(choice) {
    const { label, texts, scenes, x, y, panel } = this.beat.action;
    const scene = this.sceneAt(scenes[choice]);
    if (x) {
      const stops = { values: [...texts.keys()], x, y, texts, preview: [] };
      const place = { x: x[choice], y: y[choice], value: choice, stops, anchor: null };
      scene.panels[panel].handles = [{ name: `beat ${this.place}`, label, look: "knob", step: [1, 1], ...place }];
    } else {
      setText(part(this.root, ".slider span"), `${label} ${texts[choice]}`);
      const range = { max: scenes.length - 1, value: choice, ariaLabel: label, ariaValueText: texts[choice] };
      Object.assign(part(this.root, ".slider input"), range);
    }
    this.stage.load(scene, this.look);
    this.clock.rest(scene.last);
    this.stage.wake();
  }

  close() {
    this.stage.close();
    this.closing.abort();
  }
}
