// A story: one beat at a time, with its text, its picture and its one thing to do. See scene/story.py.

/**
 * @typedef {{text: string, reason: string, right: boolean}} Guess
 * @typedef {{kind: "step" | "play" | "predict" | "drag" | "none", start: number, speed: number, question: string,
 *   guesses: Guess[], label: string, texts: string[], scenes: number[], x: Column | null, y: Column, panel: number}} Action
 * @typedef {{id: string, heading: string, text: string, scene: number, action: Action, code: string}} Beat
 * @typedef {{first: number, last: number, previous?: string, next: string}} Stretch the beats of a workshop's step,
 *   and the addresses on either side of it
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
  <nav aria-label="Beats of the story">
    <button class="previous">Back</button>
    <button class="next primary">Next</button>
    <a class="onward primary"></a>
    <span class="dots"></span>
    <button class="copy">Copy link</button>
    <button class="explore" title="Every control, and more to read">Explore</button>
    ${LINK_HTML}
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
      onRest: () => this.report(),
      onMove: (_, choice) => this.choose(Number(choice)),
    });
    /** @type {Beat[]} */
    this.beats = [];
    /** @type {(index: number) => Scene} */
    this.sceneAt = () => this.stage.scene;
    this.look = lookOf(this.root);
    this.index = 0;
    /** Which of a drag's values is shown. */
    this.choice = 0;
    /** The texts of the reader's guesses, by their beats' ids. @type {Record<string, string>} */
    this.guesses = {};
    this.visit = -1;
    this.closing = new AbortController();
    this.listen();
  }

  get beat() {
    return this.beats[this.index];
  }

  get isLast() {
    return this.index === this.beats.length - 1;
  }

  get awaitsGuess() {
    return this.beat.action.kind === "predict" && !part(this.root, ".reason").textContent;
  }

  /** @returns {Place} */
  get place() {
    const { clock, choice } = this;
    const { kind, start, scenes, texts } = this.beat.action;
    const usualStep = kind === "step" || this.awaitsGuess ? start : clock.last;
    return {
      beat: this.index + 1,
      step: clock.playing || clock.now === usualStep ? null : clock.now,
      drag: kind === "drag" && scenes[choice] !== this.beat.scene ? texts[choice] : null,
    };
  }

  /** @type {(header: any, body: Uint8Array, look: Look) => void} */
  load(header, body, look) {
    const place = this.visit >= 0 && this.place;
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
    if (place) this.open(this.index, place);
  }

  arrive() {
    const { visit = 0, place, guesses } = this.options;
    if (visit === this.visit) return;
    const beat = place?.beat ?? 1;
    this.guesses = { ...guesses };
    this.open(typeof beat === "number" ? beat - 1 : this.beats.findIndex(({ id }) => id === beat), place);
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
      previous: () => this.open(this.index - 1),
      next: () => this.open(this.index + 1),
      step: ifOffered(() => (clock.now < clock.last ? clock.step() : restart())),
      toggle: ifOffered(() => (clock.playing ? clock.toggle() : this.play())),
      restart: ifOffered(restart),
      copy: () => this.copyLink(),
      explore: () => {
        stage.halt(); // or coming to rest would write the story's place over Explore's address
        this.options.onExplore?.();
      },
    };
    for (const [name, action] of Object.entries(actions)) part(root, `.${name}`).onclick = action;
    const [forward, back] = [() => this.goForward(), () => this.goBack()];
    const act = () => (this.beat.action.kind === "step" ? actions.step() : actions.toggle());
    // A clicker's third button, which blanks a slide, sends a full stop or B.
    const keys = { ArrowRight: forward, PageDown: forward, ArrowLeft: back, PageUp: back, " ": act, k: act, ".": act, b: act };
    listenForKeys(root, keys, () => Boolean(this.options.takesKeys), this.closing.signal);
    part(root, ".slider input").oninput = () => this.choose(part(root, ".slider input").valueAsNumber);
    root.onpointerdown = (event) => {
      if (!event.composedPath().includes(part(root, ".link"))) part(root, ".link").hidden = true;
    };
    root.onclick = (event) => followLink(event, this.options.go);
    part(root, ".listing button").onclick = async () => {
      getSelection()?.selectAllChildren(part(root, "pre"));
      setText(part(root, ".listing button"), await copyText(this.beat.code));
    };
    const resizes = new ResizeObserver(() => requestAnimationFrame(() => fitStory(root)));
    resizes.observe(root);
    this.closing.signal.onabort = () => resizes.disconnect();
  }

  /** On a projector, one key leads through the whole class: the answer, the next beat, the next step or lesson. */
  goForward() {
    const { presenting, stretch, onward, go } = this.options;
    const beyond = stretch && this.index + 1 >= stretch.last ? stretch.next : this.isLast && onward?.label && onward.href;
    if (presenting && this.awaitsGuess) this.answer(this.beat.action.guesses.findIndex(({ right }) => right));
    else if (presenting && beyond) go?.(beyond);
    else if (!this.isLast) this.open(this.index + 1);
  }

  goBack() {
    const { presenting, stretch, go } = this.options;
    if (presenting && stretch?.previous && this.index < stretch.first) go?.(stretch.previous);
    else if (this.index) this.open(this.index - 1);
  }

  /** @type {(index: number, place?: Partial<Place>) => void} */
  open(index, { step = null, drag = null } = {}) {
    this.index = clamp(index, 0, this.beats.length - 1);
    const { root, clock, beat } = this;
    const { action } = beat;
    this.showWords();
    this.showWayOn();
    const plays = action.kind === "step" || action.kind === "play" || (action.kind === "predict" && !this.awaitsGuess);
    part(root, ".buttons").hidden = !plays;
    part(root, ".step").hidden = action.kind !== "step";
    part(root, ".slider").hidden = action.kind !== "drag" || Boolean(action.x);
    clock.speed = action.kind === "step" ? 1.2 : action.speed;
    if (action.kind === "drag") {
      const linked = action.texts.indexOf(drag ?? "");
      this.choose(linked < 0 ? action.scenes.indexOf(beat.scene) : linked);
    } else {
      this.stage.load(this.sceneAt(beat.scene), this.look);
      clock.rest(step ?? (action.kind === "step" || this.awaitsGuess ? action.start : clock.last));
      if (action.kind === "play" && step === null && !stillness.matches) this.play();
      this.stage.wake();
    }
    root.dataset.beat = String(this.index + 1);
    fitStory(root);
    if (this.visit >= 0) showFromTheTop(root);
    this.report();
  }

  report() {
    this.options.onPlace?.(this.place, this.beat.id, this.isLast);
    if (part(this.root, ".link input").value !== this.options.placeLink?.(this.place)) part(this.root, ".link").hidden = true;
  }

  copyLink() {
    const { root, clock } = this;
    clock.rest(clock.now);
    this.stage.wake();
    part(root, ".link").hidden = false;
    offerLink(root, this.options.placeLink?.(this.place) ?? "");
  }

  showWords() {
    const { root, beat } = this;
    const { question = "", guesses = [] } = beat.action;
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
    part(root, ".question").innerHTML = question;
    Object.assign(part(root, ".reason"), { innerHTML: "", className: "reason" });
    const buttons = guesses.map((guess, i) =>
      Object.assign(textElement("button"), { innerHTML: guess.text, ariaPressed: "false", onclick: () => this.answer(i) }),
    );
    part(root, ".guesses").replaceChildren(...buttons);
    const chosen = guesses.findIndex(({ text }) => text === this.guesses[beat.id]);
    if (chosen >= 0) this.showVerdict(chosen);
  }

  /** @param {number} chosen */
  showVerdict(chosen) {
    const { guesses } = this.beat.action;
    const { right, reason } = guesses[chosen];
    [...part(this.root, ".guesses").children].forEach((button, i) => {
      Object.assign(button, { ariaPressed: String(i === chosen), className: guesses[i].right ? "right" : "wrong" });
    });
    const verdict = `<strong>${right ? "Right." : "Not quite."}</strong> ${reason}`;
    Object.assign(part(this.root, ".reason"), { innerHTML: verdict, className: `reason ${right ? "right" : "wrong"}` });
  }

  showWayOn() {
    const { root, index, isLast, options } = this;
    const focused = root.querySelector(":focus");
    part(root, ".previous").disabled = index === 0;
    part(root, ".next").hidden = isLast;
    part(root, ".copy").hidden = !options.placeLink;
    part(root, ".explore").hidden = !options.onExplore;
    const { label = "", href = "" } = options.onward ?? {};
    Object.assign(part(root, ".onward"), { hidden: !isLast || !label, textContent: label, href });
    [...part(root, ".dots").children].forEach((dot, i) => (dot.ariaCurrent = i === index ? "step" : null));
    if (focused?.matches("[hidden], :disabled, .link input")) root.focus({ preventScroll: true });
  }

  play() {
    const { clock } = this;
    if (clock.now >= clock.last) clock.rest(this.beat.action.start);
    clock.toggle();
    clock.secondsPlayed = 2; // the steps have been seen one by one already
  }

  /** @param {number} chosen */
  answer(chosen) {
    const { root, clock, awaitsGuess } = this;
    const { id, action } = this.beat;
    this.guesses[id] = action.guesses[chosen].text;
    this.options.onGuess?.(id, this.guesses[id]);
    this.showVerdict(chosen);
    part(root, ".buttons").hidden = false;
    fitStory(root);
    showTheAnswer(root);
    if (!awaitsGuess) return;
    clock.rest(stillness.matches ? clock.last : action.start);
    if (!stillness.matches) this.play();
    this.stage.wake();
  }

  /** Shows one of a drag's scenes. @param {number} choice */
  choose(choice) {
    const { label, texts, scenes, x, y, panel } = this.beat.action;
    const scene = this.sceneAt(scenes[choice]);
    this.choice = choice;
    if (x) {
      const stops = { values: [...texts.keys()], x, y, texts, preview: [] };
      const place = { x: x[choice], y: y[choice], value: choice, stops, anchor: null };
      scene.panels[panel].handles = [{ name: `beat ${this.index}`, label, look: "knob", step: [1, 1], ...place }];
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
