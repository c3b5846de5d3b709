// Keeps a reader's place in a story: in the page's address, and in this browser for the next visit.

/**
 * @typedef {{beat: number | string, step: number | null, drag: string | null}} Place
 *   `beat` is a number from 1 or an id; `step` and `drag` are null while the picture is as the beat leaves it
 * @typedef {{beat: string, at: number, guesses: Record<string, string>}} Bookmark guesses are by their beats' ids
 */

/** @type {(query: URLSearchParams, key: string) => number | null} */
function wholeNumberIn(query, key) {
  return /^\d+$/.test(query.get(key) ?? "") ? Number(query.get(key)) : null;
}

/**
 * The options of a story that has its page to itself. In front of a class nothing is recalled, so that a
 * rehearsal gives no answer away.
 * @type {(route: string, presenting: boolean) => Options}
 */
function bookmarked(route, presenting) {
  const query = new URLSearchParams(location.search);
  const beat = wholeNumberIn(query, "beat");
  /** @type {Bookmark | undefined} */
  const kept = presenting || query.has("tour") ? undefined : recall("stories")?.[route];
  /** @param {Partial<Bookmark>} changes */
  const keep = (changes) => rememberOf("stories", route, { ...recall("stories")?.[route], ...changes, at: Date.now() });
  return {
    takesKeys: true,
    place: beat === null ? { beat: kept?.beat ?? 1, step: null, drag: null } : { beat, step: wholeNumberIn(query, "step"), drag: query.get("drag") },
    guesses: kept?.guesses,
    placeLink: (place) => linkToShare({ view: "story", ...place }),
    onPlace(place, id, isLast) {
      if (!location.pathname.replace(/\.html$/, "").endsWith(route)) return; // the next page is on its way
      const tour = new URLSearchParams(location.search).get("tour");
      if (tour && tour !== query.get("tour")) return; // so is the workshop's next step, which has its own beat
      rewriteAddress({ view: "story", ...place });
      keep({ beat: id });
      if (isLast) rememberOf("finished", route, true);
    },
    onGuess: (id, text) => keep({ guesses: { ...recall("stories")?.[route]?.guesses, [id]: text } }),
  };
}
