/**
 * Runs in the page, once axe-core is loaded.
 * @param {string} [tag] limits the check to the rules with this tag
 * @returns {Promise<string[]>} the serious and critical faults
 */
async (tag) => {
  const { axe } = /** @type {any} */ (window);
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await axe.run(document, { resultTypes: ["violations"], ...(tag && { runOnly: [tag] }) });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`));
};
