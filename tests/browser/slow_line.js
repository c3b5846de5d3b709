// Holds the server's replies back, for as long as `slowLine.held` is a list.

/** @type {{held: (() => void)[] | null, release: () => void}} */
const slowLine = {
  held: null,
  release() {
    const replies = slowLine.held ?? [];
    slowLine.held = null;
    for (const deliver of replies) deliver();
  },
};
Object.assign(window, { slowLine });

window.WebSocket = class extends WebSocket {
  /** @param {ConstructorParameters<typeof WebSocket>} address */
  constructor(...address) {
    super(...address);
    this.addEventListener("message", (event) => {
      if (!slowLine.held) return;
      event.stopImmediatePropagation();
      slowLine.held.push(() => this.dispatchEvent(new MessageEvent("message", { data: event.data })));
    });
  }
};
