// Mounts the scenes and stories that markup.py embeds in a page.

/** @type {WeakMap<HTMLElement, Options>} */
const shownWith = new WeakMap();

/** @type {(host: HTMLElement, more?: Options) => Promise<Player | StoryPlayer>} */
async function showEmbedded(host, more = {}) {
  const { bytes = "", options = "{}", step } = host.dataset;
  const text = atob(bytes);
  const packed = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const unpacking = new Response(packed).body?.pipeThrough(new DecompressionStream("gzip"));
  const encoded = new Uint8Array(await new Response(unpacking).arrayBuffer());
  const show = () => mount(host, encoded, shownWith.get(host) ?? {});
  const theme = matchMedia("(prefers-color-scheme: dark)");
  if (!shownWith.has(host)) theme.addEventListener("change", () => mounted.has(host) && show());
  shownWith.set(host, { ...JSON.parse(options), step: step ? Number(step) : null, ...more });
  return show();
}
