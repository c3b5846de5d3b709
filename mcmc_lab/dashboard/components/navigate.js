/**
 * Opens another page of the app without loading it afresh, as the browser's Forward button would.
 * `st.switch_page` cannot: it writes the new query over the old page's, and Back then loses the place.
 * @param {string} href
 */
function goTo(href) {
  History.prototype.pushState.call(history, null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
}
