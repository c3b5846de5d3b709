// The part of the address that the browser writes: the paused step, or the place in a story. See docs/links.md.

/** This page's address, with keys set or, by null, removed. @type {(changes: Record<string, any>) => URL} */
function addressWith(changes) {
  const address = new URL(location.href);
  const query = address.searchParams;
  const closed = query.has("end");
  query.delete("end");
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) query.delete(key);
    else query.set(key, value);
  }
  if (closed) query.set("end", "1"); // always last, so that a link cut short can be told
  return address;
}

/** @param {Record<string, any>} changes */
function rewriteAddress(changes) {
  const address = addressWith(changes);
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

/**
 * A link for someone else: on the room's address, if the workshop page was given one, and not presenting.
 * @type {(changes: Record<string, any>) => string}
 */
function linkToShare(changes) {
  const { origin, pathname, search, protocol } = addressWith({ ...changes, present: null });
  const [room, page] = [recall("room"), pathname.slice(pathname.lastIndexOf("/"))];
  // Community Cloud serves the app in a frame, under /~/+/.
  const own = `${protocol === "file:" ? "file://" : origin}${pathname.replace("/~/+/", "/")}`;
  return (room ? room + page : own) + search;
}
