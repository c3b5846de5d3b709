// Hosts the exercises in Streamlit, where the server checks a task against the learner's run.

/** @type {WeakMap<Element, Exercises>} */
const sheets = new WeakMap();
const recorded = new Set();

/** @param {Component<{sheet: Sheet, hideSolutions: boolean, run: string, checked: {id: string, fault: string | null, click: string} | null}>} component */
export default function ({ data: { sheet, hideSolutions, run, checked }, parentElement, setTriggerValue }) {
  const element = part(parentElement, ".host");
  let exercises = sheets.get(element);
  if (!exercises || exercises.options.hideSolutions !== hideSolutions) {
    exercises = new Exercises(sheet, {
      hideSolutions,
      link: () => linkToShare({ step: null }),
      checkTask: (id) => setTriggerValue("check", id),
    });
    sheets.set(element, exercises);
    element.replaceChildren(exercises.root);
  }
  exercises.showRun(run);
  if (checked && !recorded.has(checked.click)) exercises.record(checked.id, checked.fault);
  recorded.add(checked?.click);
}
