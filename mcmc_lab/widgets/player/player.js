// Joins the clock, the panels and the buttons. Nothing here calls the server.

/** Clocks outlive a rerun and a change of page. @type {Map<string, Clock>} */
const clocks = new Map();
/** @type {WeakMap<Element, Player>} */
const players = new WeakMap();
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(element: Element, text: string) => void} */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(tag: string, text?: string) => HTMLElement} */
function textElement(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

class Player {
  /**
   * @param {HTMLElement} root
   * @param {Scene} scene
   * @param {Options} options
   * @param {Look} look
   */
  constructor(root, scene, options, look) {
    this.root = root;
    this.scene = scene;
    this.options = options;
    this.look = look;
    this.clock = clocks.get(options.key) ?? new Clock();
    clocks.set(options.key, this.clock);
    this.clock.fit(scene.last);
    this.frame = 0;
    this.addressTimer = 0;
    this.shown = "";

    root.classList.toggle("presenting", options.presenting);
    this.captions = scene.captions.map(() => textElement("p"));
    this.code = scene.code.map((line) => textElement("li", line));
    part(root, ".captions").replaceChildren(...this.captions);
    part(root, ".code").replaceChildren(...this.code);
    part(root, ".code").hidden = !this.code.length;
    part(root, ".copy").hidden = !options.linked;
    part(root, ".link").hidden = true;
    const blank = part(root, "template").content.firstElementChild;
    this.panels = scene.panels.map((panel) => new PanelView(blank.cloneNode(true), panel, look));
    part(root, ".panels").replaceChildren(...this.panels.map(({ figure }) => figure));
    const cells = scene.panels.reduce((sum, { span }) => sum + span[0] * span[1], 0);
    root.style.setProperty("--grid-rows", String(Math.ceil(cells / 12)));

    this.resizes = new ResizeObserver((entries) => {
      for (const { target } of entries) this.panels.find(({ plot }) => plot === target)?.redraw();
    });
    for (const { plot } of this.panels) this.resizes.observe(plot);
    this.layout = new ResizeObserver(() => requestAnimationFrame(() => this.fitScreen()));
    this.page = document.querySelector("[data-testid=stMainBlockContainer]");
    if (this.page && options.presenting && options.linked) this.layout.observe(this.page);
    this.listen();
  }

  /** On a projector, the pictures take the height that the words above them leave. */
  fitScreen() {
    const [page, panels] = [this.page, part(this.root, ".panels")].map((box) => box.getBoundingClientRect().top);
    this.root.style.setProperty("--above", `${Math.ceil(panels - page)}px`);
  }

  /** A link that was just opened sets the step. @param {Options} options */
  arrive({ visit, step, reveal, presenting, linked }) {
    if (this.clock.visit !== visit) {
      this.clock.rest(step ?? this.scene.last);
      if (reveal) scrollWhenDrawn(reveal);
      if (presenting && linked) this.root.focus({ preventScroll: true });
    }
    this.clock.visit = visit;
    this.wake();
  }

  listen() {
    const { root, clock } = this;
    const [scrub, speed] = [part(root, ".scrub"), part(root, ".speed")];
    /** @type {Record<string, () => void>} */
    const actions = {
      toggle: () => clock.toggle(),
      restart: () => clock.rest(0),
      back: () => clock.rest(clock.now - 1),
      forward: () => clock.step(),
      end: () => clock.rest(clock.last),
    };
    /** @type {Record<string, string>} */
    const keys = { " ": "toggle", k: "toggle", Home: "restart", ArrowLeft: "back", ArrowRight: "forward", End: "end" };
    /** @param {() => void} action */
    const act = (action) => {
      action();
      this.wake();
    };
    for (const name in actions) part(root, `.${name}`).onclick = () => act(actions[name]);
    root.onkeydown = (event) => {
      const target = /** @type {Element} */ (event.target);
      const ownsKey = target.matches("select, [type=text]") || (event.key === " " && target.matches("button"));
      if (!keys[event.key] || ownsKey || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act(actions[keys[event.key]]);
    };
    scrub.max = clock.last;
    scrub.oninput = () => act(() => clock.rest(scrub.valueAsNumber));
    speed.value = clock.speed;
    speed.onchange = () => (clock.speed = Number(speed.value));
    part(root, ".copy").onclick = () => {
      act(() => clock.rest(clock.now));
      copyLink(part(root, ".link"), clock.now);
    };
  }

  /** Draws now, and then frame by frame for as long as anything moves. */
  wake() {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.addressTimer);
    let before = performance.now();
    /** @param {number} time */
    const onFrame = (time) => {
      this.clock.advance(Math.max(0, Math.min(time - before, 100)) / 1000);
      before = time;
      this.show();
      if (this.clock.playing || this.clock.phase < 1) this.frame = requestAnimationFrame(onFrame);
      else if (this.options.linked) this.addressTimer = setTimeout(() => this.mirrorStep(), 250);
    };
    onFrame(before);
  }

  mirrorStep() {
    const { now, last } = this.clock;
    const address = addressAt(now < last ? now : null);
    const changed = address.searchParams.get("step") !== new URLSearchParams(location.search).get("step");
    if (changed && address.pathname.endsWith(this.options.key)) history.replaceState(history.state, "", address);
  }

  show() {
    const { root, scene, clock } = this;
    const phase = stillness.matches ? 1 : clock.phase;
    const state = [clock.now, phase, clock.playing].join();
    if (state === this.shown) return;
    this.shown = state;
    setText(part(root, ".toggle"), clock.playing ? "Pause" : "Play");
    const place = `${scene.clock} ${formatNumber(clock.now)} of ${formatNumber(scene.last)}`;
    setText(part(root, ".place"), place);
    Object.assign(part(root, ".scrub"), { value: clock.now, ariaValueText: place });
    part(root, ".captions").ariaLive = clock.playing ? "off" : "polite";
    const told = scene.captions.map((caption) => tell(caption, clock.now));
    told.forEach(({ text }, i) => setText(this.captions[i], text));
    const lines = told[0]?.lines ?? [];
    const current = lines[Math.floor(phase * (lines.length - 1))];
    this.code.forEach((line, i) => (line.className = i === current ? "current" : lines.includes(i) ? "run" : ""));
    for (const panel of this.panels) panel.draw(clock.now, phase);
    Object.assign(root.dataset, { run: this.options.run, step: clock.now, last: scene.last });
  }

  close() {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.addressTimer);
    this.resizes.disconnect();
    this.layout.disconnect();
  }
}

/**
 * Streamlit calls this again on each change of data or theme, with no clean-up in between.
 * @param {{data: Uint8Array, parentElement: ShadowRoot}} component
 */
export default function ({ data, parentElement }) {
  const root = part(parentElement, ".player");
  /** @type {Options} */
  const options = firstLine(data);
  const style = getComputedStyle(root);
  const [ink, paper] = ["text", "background"].map((name) => style.getPropertyValue(`--st-${name}-color`));
  const look = { ink, paper, font: style.fontFamily, zoom: options.presenting ? 1.5 : 1 };
  let player = players.get(root);
  if (!player || JSON.stringify([player.options, player.look]) !== JSON.stringify([options, look])) {
    player?.close();
    player = new Player(root, decodeScene(afterFirstLine(data)), options, look);
    players.set(root, player);
  }
  player.arrive(options);
  return () => {
    players.get(root)?.close();
    players.delete(root);
  };
}
