// The player of one run: a timeline and its buttons, over a stage.

/** Clocks outlive a new run and a change of page. @type {Map<string, Clock>} */
const clocks = new Map();

/** @type {(name: string, label: string, key: string, path: string) => string} */
const iconButton = (name, label, key, path) => `<button class="${name}" aria-label="${label}" title="${label} (${key})">
  <svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}" /></svg></button>`;

const LINK_HTML = '<div class="link" hidden><input type="text" readonly aria-label="Link to this scene" /><span role="status"></span></div>';

/** Shows a link in the field of LINK_HTML, and copies it. @type {(root: HTMLElement, link: string) => Promise<void>} */
async function offerLink(root, link) {
  Object.assign(part(root, ".link input"), { value: link }).select();
  setText(part(root, ".link span"), await copyText(link));
}

const PLAYER_HTML = `<div class="lab player" role="group" aria-label="Player" tabindex="-1">
  <div class="transport">
    <button class="toggle primary" title="Space">Play</button>
    ${iconButton("restart", "Restart", "Home", "M2 2h2v12H2zM14 2v12L5 8z")}
    ${iconButton("back", "Step back", "←", "M10 2l1.5 1.5L7 8l4.5 4.5L10 14 4 8z")}
    ${iconButton("forward", "Step forward", "→", "M6 2L4.5 3.5 9 8l-4.5 4.5L6 14l6-6z")}
    ${iconButton("end", "Jump to the end", "End", "M12 2h2v12h-2zM2 2v12l9-6z")}
    <input class="scrub" type="range" min="0" aria-label="Timeline" />
    <span class="place"></span>
    <select class="speed" aria-label="Speed" title="Speed">
      <option value="0">Slow, then fast</option>
      ${[1, 4, 20, 100, 1000].map((rate) => `<option value="${rate}">${formatNumber(rate)} a second</option>`).join("")}
    </select>
    <button class="copy">Copy link</button>
  </div>
  ${LINK_HTML}
  <div class="captions"></div>
  <ol class="code" aria-label="Pseudo-code"></ol>
  <div class="panels"></div>
</div>`;

class Player {
  /** @param {Options} options */
  constructor(options) {
    this.root = fromHtml(PLAYER_HTML);
    this.options = options;
    this.clock = (options.key && clocks.get(options.key)) || new Clock();
    if (options.key) clocks.set(options.key, this.clock);
    this.stage = new Stage(this.root, this.clock, {
      onShow: (lines, phase) => this.showPlace(lines, phase),
      onRest: () => this.options.onStep?.(this.clock.now < this.clock.last ? this.clock.now : null),
      onDrag: (name, value) => this.options.onDrag?.(name, value),
      onRelease: (name, value) => this.options.onDrag?.(name, value),
    });
    this.closing = new AbortController();
    this.linkTimer = 0;
    this.listen();
  }

  /** @type {(header: any, body: Uint8Array, look: Look) => void} */
  load(header, body, look) {
    const { root, options } = this;
    /** @type {Scene} */
    const scene = withColumns(header, body);
    if (!options.onDrag) for (const panel of scene.panels) panel.handles = [];
    if (options.holdAxes) holdStill(scene, this.stage.scene);
    root.classList.toggle("still", Boolean(options.still));
    root.classList.toggle("plain", Boolean(options.plain));
    part(root, ".code").replaceChildren(...scene.code.map((line) => textElement("li", line)));
    part(root, ".code").hidden = !scene.code.length;
    part(root, ".copy").hidden = !options.link;
    part(root, ".scrub").max = scene.last;
    this.stage.load(scene, look);
  }

  /** A link that was just opened sets the step. */
  arrive() {
    const { clock, options } = this;
    if (clock.visit !== (options.visit ?? 0)) {
      clock.rest(options.step ?? clock.last);
      if (options.autoplay && !stillness.matches) clock.toggle();
    }
    clock.visit = options.visit ?? 0;
    this.stage.wake();
  }

  listen() {
    const { root, clock } = this;
    const [scrub, speed] = [part(root, ".scrub"), part(root, ".speed")];
    /** @type {(action: () => void) => () => void} */
    const andShow = (action) => () => {
      action();
      this.stage.wake();
    };
    const actions = {
      toggle: andShow(() => clock.toggle()),
      restart: andShow(() => clock.rest(0)),
      back: andShow(() => clock.rest(clock.now - 1)),
      forward: andShow(() => clock.step()),
      end: andShow(() => clock.rest(clock.last)),
      copy: andShow(() => this.copyLink()),
    };
    for (const [name, action] of Object.entries(actions)) part(root, `.${name}`).onclick = action;
    const { toggle, restart, back, forward, end } = actions;
    const keys = { " ": toggle, k: toggle, Home: restart, ArrowLeft: back, ArrowRight: forward, End: end };
    listenForKeys(root, keys, () => Boolean(this.options.takesKeys), this.closing.signal);
    scrub.oninput = andShow(() => clock.rest(scrub.valueAsNumber));
    speed.value = clock.speed ||= this.options.speed ?? 0;
    speed.onchange = () => (clock.speed = Number(speed.value));
  }

  /** The link on show is never stale. A value typed just before the click may reach the address after it. */
  copyLink() {
    const [row, field, status] = [".link", ".link input", ".link span"].map((name) => part(this.root, name));
    const [{ clock }, step] = [this, this.clock.now];
    let mayCopy = true;
    const refresh = () => {
      const link = this.options.link?.(clock.now) ?? "";
      if (link === field.value) return;
      field.value = link;
      if (!mayCopy || clock.now !== step) return setText(status, "This has changed: copy it again.");
      offerLink(this.root, link);
    };
    clock.rest(step);
    [row.hidden, field.value] = [false, ""];
    clearInterval(this.linkTimer);
    this.linkTimer = setInterval(refresh, 50);
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (mayCopy = false), { once: true });
    refresh();
  }

  /** @type {(lines: number[], phase: number) => void} */
  showPlace(lines, phase) {
    const { root, clock } = this;
    setText(part(root, ".toggle"), clock.playing ? "Pause" : "Play");
    const place = `${this.stage.scene.clock} ${formatNumber(clock.now)} of ${formatNumber(clock.last)}`;
    setText(part(root, ".place"), place);
    Object.assign(part(root, ".scrub"), { value: clock.now, ariaValueText: place });
    const current = lines[Math.floor(phase * (lines.length - 1))];
    [...part(root, ".code").children].forEach((line, i) => {
      line.className = i === current ? "current" : lines.includes(i) ? "run" : "";
    });
  }

  close() {
    this.stage.close();
    this.closing.abort();
    clearInterval(this.linkTimer);
  }
}
