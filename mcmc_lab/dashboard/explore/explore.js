// Hosts Explore in Streamlit: it joins the settings to the controls, the server, the picture and the address.

/** The address without its #, which a skip link may change. */
const pageAndQuery = () => location.pathname + location.search;

class Explore {
  /** @param {Form} form */
  constructor(form) {
    this.form = form;
    this.settings = new OwnedSettings(form);
    this.requests = new Requests(this.settings, {
      wantsShort: () => this.picture.restsAtEnd && !this.autoplay,
      openSections: () => this.view.open ?? "",
      onProgress: () => this.progress(),
    });
    this.controls = new Controls(form, this, () => this.restart());
    this.picture = new Picture(form, () => ({
      presenting: this.presenting,
      takesKeys: this.presenting,
      link: (step) => linkToShare({ step }),
      onStep: (step) => this.setView({ step: step === null ? "" : String(step) }),
      onDrag: (handle, value) => this.drag({ handle, value }),
    }));
    /** The keys of the address that are no settings. @type {Values} */
    this.view = {};
    /** The address as we left it. Any other is a link to open. */
    this.written = "";
    /** @type {Gesture & {last?: string} | null} */
    this.gesture = null;
    this.autoplay = false;
    /** To do once the whole page is up to date. @type {(() => void)[]} */
    this.whenDone = [];
    this.closing = new AbortController();
    this.listen();
    this.openAddress();
    /** @type {any} */ (window).mcmcLabPorts?.forEach((/** @type {Port} */ port) => this.serve(port));
  }

  get presenting() {
    return this.view.present === "1";
  }

  /** @type {Editor["change"]} */
  change(change, hand) {
    this.settings.change(change);
    if (hand) this.requests.hand = hand;
    this.refresh();
  }

  /** @type {(edit: Edit, gesture?: Gesture) => void} */
  edit(edit, gesture) {
    this.settings.edit(edit, gesture);
    this.requests.advance();
  }

  isEditing() {
    return this.settings.queue.length > 0;
  }

  /** @param {Edit} edit */
  drag(edit) {
    const [gesture, move] = [this.gesture ?? {}, JSON.stringify(edit)];
    if (gesture.last !== move) this.edit(edit, Object.assign(gesture, { last: move }));
  }

  /** Sends the player to the end, for a run that has nothing to do with the last. */
  restart() {
    this.picture.place = { visit: Date.now() };
  }

  refresh() {
    this.controls.show(this.settings.values, this.requests.reply);
    this.requests.advance();
    this.writeAddress();
  }

  /** @param {Values} changes */
  setView(changes) {
    Object.assign(this.view, changes);
    this.writeAddress();
  }

  openAddress() {
    if (!location.pathname.endsWith(`/${this.form.route}`) || pageAndQuery() === this.written) return;
    this.written = pageAndQuery();
    this.edit({ link: location.search });
  }

  /** Browsers limit how often the address may change, so it waits for the end of a drag. */
  writeAddress() {
    const isOpening = this.settings.queue.some((step) => typeof step === "object" && "link" in step.edit);
    if (isOpening || this.gesture || pageAndQuery() !== this.written) return;
    const keys = ["open", "tour", "present", "solutions", "step"].filter((key) => this.view[key]);
    const search = `?${this.settings.query(Object.fromEntries(keys.map((key) => [key, this.view[key]])))}`;
    if (search !== location.search) history.replaceState(history.state, "", search);
    this.written = pageAndQuery();
  }

  /** @param {Port} port */
  serve(port) {
    const { element, data } = port;
    const sent = data instanceof Uint8Array ? firstLine(data) : data;
    if (sent.route !== this.form.route) return;
    /** @param {HTMLElement[]} children */
    const hold = (children) => children.every((child, i) => element.children[i] === child) || element.replaceChildren(...children);
    if (sent.role === "sidebar") hold([this.controls.sidebar]);
    else if (sent.role === "controls") {
      element.classList.add("lab", "controls", "row");
      hold(this.controls.roots(sent.keys));
    } else if (sent.role === "button") {
      element.classList.add("lab", "controls", "row");
      if (!element.firstChild) element.append(Object.assign(textElement("button", sent.label), { onclick: () => this.press(sent) }));
    } else if (sent.role === "results") {
      hold([this.picture.results]);
      this.requests.ports.results = port;
      if (this.requests.accept(sent)) this.show(sent, afterFirstLine(data));
    } else {
      this.requests.ports.page = port;
      this.requests.hasFollowed(sent.serial);
      this.openAddress();
      if (sent.serial) this.view.open = sent.open.join(" ");
    }
    this.refresh();
  }

  /** @type {(reply: Reply, scene: Uint8Array) => void} */
  show(reply, scene) {
    const { picture, settings } = this;
    if (reply.arrival) {
      const { step, goto, open } = reply.arrival;
      Object.assign(this.view, { step: step === null ? "" : String(step), open: open.join(" ") });
      if (goto) this.whenDone.push(() => this.reveal(goto));
    }
    if (this.autoplay && !settings.unsent && !reply.short) [picture.place, this.autoplay] = [{ visit: reply.serial, autoplay: true }, false];
    picture.show(reply, scene, Boolean(this.gesture), settings.unsent && !this.gesture);
    if (settings.unsent) return;
    this.controls.scenario.value = reply.scenario ?? "";
    picture.showScenario(reply.scenario);
    for (const handle of picture.handles) handle.settle();
  }

  /** @param {{label: string, plays: boolean}} button */
  press({ label, plays }) {
    this.autoplay = plays;
    this.restart();
    this.edit({ button: label });
    this.reveal("player");
  }

  /** @param {string} name a section, or "player" */
  reveal(name) {
    const { route } = this.form;
    const key = name === "player" ? `player-${route}` : `section-${route}-${name}`;
    // A section that has just opened takes a moment to reach its height.
    setTimeout(() => document.getElementsByClassName(`st-key-${key}`)[0]?.scrollIntoView(), name === "player" ? 0 : 300);
  }

  progress() {
    const { isAnswered: answered, isDone: done } = this.requests;
    this.picture.markLateness({ answered, done, held: Boolean(this.gesture) });
    if (done) for (const action of this.whenDone.splice(0)) action();
  }

  /** @param {"held" | "free"} hand */
  setHand(hand) {
    const { requests, picture } = this;
    if (requests.hand === hand) return;
    const wasHeld = this.gesture;
    [requests.hand, this.gesture] = [hand, hand === "held" ? {} : null];
    if (wasHeld && !requests.inFlight && !this.settings.unsent) {
      picture.draw(false);
      for (const handle of picture.handles) handle.settle();
    }
    requests.advance();
    this.writeAddress();
  }

  listen() {
    const { signal } = this.closing;
    /** @type {(type: string, listener: (event: any) => unknown, capture?: boolean) => void} */
    const on = (type, listener, capture = false) => addEventListener(type, listener, { signal, capture });
    /** @type {(event: Event, selector: string) => HTMLElement | undefined} */
    const within = (event, selector) => /** @type {any} */ (event.composedPath().find((node) => node instanceof Element && node.matches(selector)));
    const dragged = "[role=slider], .control [type=range]";
    on("mcmc-lab:port", ({ detail }) => this.serve(detail));
    on("mcmc-lab:save", ({ detail }) => this.picture.save(detail));
    on("pointerdown", (event) => this.setHand(within(event, dragged) ? "held" : "free"), true);
    on("keydown", (event) => event.repeat && within(event, dragged) && this.setHand("held"), true);
    for (const type of ["pointerup", "pointercancel", "keyup"]) on(type, () => this.gesture && this.setHand("free"));
    on("keydown", (event) => event.key === "Enter" && !within(event, "textarea") && this.setHand("free"));
    on("focusout", () => this.gesture || this.setHand("free"));
    // Streamlit's buttons and links act on the server's last run. So a click waits for what was typed before it.
    on("click", (event) => {
      const target = within(event, ".st-key-explore") && !within(event, ".player, .controls") && within(event, "button, a");
      if (!target || this.requests.isDone || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      /** The reply may bring a new button in place of this one. */
      const twin = () => [...document.querySelectorAll("button")].find(({ textContent }) => textContent === target.textContent);
      this.whenDone.push(() => (target.isConnected ? target : twin())?.click());
    }, true);
    on("beforeunload", (event) => {
      const { values } = this.settings;
      const isOwnTable = (/** @type {ControlForm} */ control) => control.kind === "Cells" && control.private;
      if (this.form.controls.some((control) => isOwnTable(control) && values[control.key] !== this.form.opening[control.key])) event.preventDefault();
    });
    const page = part(document, "[data-testid=stMainBlockContainer]");
    const fit = () => this.presenting && this.picture.player && fitScreen(this.picture.player.root, page.getBoundingClientRect().top);
    const layout = new ResizeObserver(() => requestAnimationFrame(fit));
    layout.observe(page);
    signal.onabort = () => layout.disconnect();
  }

  close() {
    this.closing.abort();
    this.written = "";
    clearTimeout(this.requests.timer);
    unmount(this.picture.stage);
  }
}

/** @type {WeakMap<Element, Explore>} */
const explored = new WeakMap();

/** @param {Component<{form: Form, manner: Values}>} component */
export default function ({ data: { form, manner }, parentElement }) {
  const element = part(parentElement, ".host");
  const explore = explored.get(element) ?? new Explore(form);
  if (!explored.has(element)) element.replaceChildren(explore.picture.root);
  explored.set(element, explore);
  explore.setView({ tour: "", present: "", solutions: "", ...manner });
  part(element, ".notes").classList.toggle("bare", explore.presenting || Boolean(manner.tour));
  explore.picture.draw(Boolean(explore.gesture)); // the theme or the manner may have changed
  return () => {
    explore.close();
    explored.delete(element);
  };
}
