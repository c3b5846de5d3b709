// A scene on show: its panels and captions, kept in step with a clock. The player and the story add buttons.

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const WORDS_PAUSE = 125; // milliseconds between captions in fast play; none can be read, and each costs a layout

class Stage {
  /**
   * @param {HTMLElement} root which holds .panels and .captions
   * @param {Clock} clock
   * @param {HandleListener & {onShow: (lines: number[], phase: number) => void, onRest?: () => void}} listener
   */
  constructor(root, clock, listener) {
    this.root = root;
    this.clock = clock;
    this.listener = listener;
    /** @type {Scene} */
    this.scene = { last: 0, clock: "", code: [], panels: [], captions: [] };
    /** @type {PanelView[]} */
    this.panels = [];
    this.frame = 0;
    this.restTimer = 0;
    this.shown = "";
    /** The time before which the words stay as they are. */
    this.wordsDue = 0;
    this.resizes = new ResizeObserver((entries) => {
      for (const { target, contentRect } of entries) {
        const panel = this.panels.find(({ plot }) => plot === target);
        const { width, height } = panel?.canvases[0] ?? contentRect;
        const gap = Math.hypot(width - contentRect.width * devicePixelRatio, height - contentRect.height * devicePixelRatio);
        if (gap > devicePixelRatio + 0.5) panel?.redraw();
      }
    });
  }

  /** @type {(scene: Scene, look: Look) => void} */
  load(scene, look) {
    const { root, panels } = this;
    [this.scene, this.shown, this.wordsDue] = [scene, "", 0];
    this.clock.fit(scene.last);
    for (const { figure, plot } of panels.splice(scene.panels.length)) {
      this.resizes.unobserve(plot);
      figure.remove();
    }
    scene.panels.forEach((panel, i) => {
      if (!panels[i]) {
        panels[i] = new PanelView(panel, look, this.listener);
        part(root, ".panels").append(panels[i].figure);
        this.resizes.observe(panels[i].plot);
      }
      panels[i].load(panel, look);
    });
    const captions = part(root, ".captions");
    if (captions.children.length !== scene.captions.length) {
      captions.replaceChildren(...scene.captions.map(() => textElement("p")));
    }
    const cells = scene.panels.reduce((sum, { span }) => sum + span[0] * span[1], 0);
    root.style.setProperty("--grid-rows", String(Math.ceil(cells / 12)));
  }

  /** Draws now, and then frame by frame for as long as anything moves. */
  wake() {
    this.halt();
    let before = performance.now();
    /** @param {number} time */
    const onFrame = (time) => {
      this.clock.advance(clamp(time - before, 0, 100) / 1000);
      before = time;
      this.show();
      if (this.clock.playing || this.clock.phase < 1) this.frame = requestAnimationFrame(onFrame);
      else this.restTimer = setTimeout(() => this.listener.onRest?.(), 250);
    };
    onFrame(before);
  }

  show() {
    const { root, scene, clock } = this;
    const phase = stillness.matches ? 1 : clock.phase;
    const state = [clock.now, phase, clock.playing].join();
    if (state === this.shown) return;
    this.shown = state;
    const isFast = clock.playing && clock.rate() > FASTEST_TWEEN;
    if (!isFast || performance.now() >= this.wordsDue) {
      this.showWords(phase);
      this.wordsDue = isFast ? performance.now() + WORDS_PAUSE : 0;
    }
    for (const panel of this.panels) panel.draw(clock.now, phase);
    Object.assign(root.dataset, { step: clock.now, last: scene.last });
  }

  /** @param {number} phase */
  showWords(phase) {
    const captions = part(this.root, ".captions");
    captions.ariaLive = this.clock.playing ? "off" : "polite";
    const told = this.scene.captions.map((caption) => tell(caption, this.clock.now));
    told.forEach(({ text }, i) => setText(captions.children[i], text));
    this.listener.onShow(told[0]?.lines ?? [], phase);
  }

  halt() {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.restTimer);
  }

  close() {
    this.halt();
    this.resizes.disconnect();
  }
}

/**
 * Runs the action that a key stands for, while the focus is in `root`. If `anywhere` says so, as it does on
 * a projector, the focus may be anywhere that does not use the key itself.
 * @type {(root: HTMLElement, keys: Record<string, () => void>, anywhere: () => boolean, signal: AbortSignal) => void}
 */
function listenForKeys(root, keys, anywhere, signal) {
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const path = event.composedPath();
    const [target, inside] = [/** @type {Element} */ (path[0]), path.includes(root)];
    // A slider in the picture needs only its arrows, so the space bar still works after a drag.
    const isSpare = inside && target.matches("[role=slider]:not(.plus)") && !/^(Arrow|Home|End)/.test(event.key);
    const isClicker = event.key.startsWith("Page") && !target.matches("select, textarea");
    const typing = !isSpare && !isClicker && target.matches("select, textarea, input:not(.scrub, [type=checkbox]), [role=slider], [role=combobox], [role=radio]");
    const pressing = event.key === " " && target.matches("button, summary, [type=checkbox]") && (inside || !target.ariaHasPopup);
    if (!keys[event.key] || typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!inside && !anywhere()) return;
    event.preventDefault();
    event.stopPropagation();
    keys[event.key]();
  };
  document.addEventListener("keydown", onKey, { signal, capture: true });
}
