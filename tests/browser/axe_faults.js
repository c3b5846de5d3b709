/**
 * Runs in the page, once axe-core is loaded.
 * @param {string[]} [rules] the only rules to check
 * @returns {Promise<string[]>} the serious and critical faults
 */
async (rules) => {
  const { axe } = /** @type {any} */ (window);
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await axe.run(document, { resultTypes: ["violations"], ...(rules && { runOnly: rules }) });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`));
};
