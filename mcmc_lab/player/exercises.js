// A lesson's exercises. Answers are kept in this browser. lesson_kit/exercises.py writes the sheet.

/**
 * @typedef {{id: string, kind: string, prompt: string, hint: string, solution: string, task?: boolean,
 *   answers?: {text: string, whyWrong: string | null}[], accepted?: [number, number], whyWrong?: string}} Exercise
 * @typedef {{route: string, title: string, place: number, exercises: Exercise[]}} Sheet
 * @typedef {{question: string, given: string, words: string, right: boolean | null, link: string}} Attempt
 * @typedef {{hideSolutions?: boolean, link: () => string, checkTask?: (id: string) => void, noTasks?: string,
 *   reachOtherPages?: (request: "tell" | "forget") => Promise<void>}} SheetOptions
 */

const SHEET_HTML = `<div class="lab exercises">
  <p class="count" role="status"></p>
  <div class="list"></div>
  <p><button class="download">Download my answers</button> <button class="forget">Clear my answers</button></p>
  <p class="small">Your answers stay in this browser. The download holds those of every lesson. It is a record, not proof.</p>
</div>`;

const EXERCISE_HTML = `<form>
  <p class="prompt"></p>
  <div class="answer"></div>
  <p><button class="check">Check</button></p>
  <p class="reason" role="status"></p>
  <details class="hint"><summary>Hint</summary><p></p></details>
  <details class="solution"><summary>Worked solution</summary><p></p></details>
</form>`;

/** A decimal with a point or a comma, a percentage or a fraction. @type {(text: string) => number} */
function typedNumber(text) {
  const tidy = text.trim().replaceAll("−", "-").replaceAll(",", ".").replace(/\s*%$/, "/100");
  const parts = tidy.split("/").map((word) => (/^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(word) ? Number(word) : NaN));
  return parts.length > 2 ? NaN : parts[0] / (parts[1] ?? 1);
}

/** Why an answer is wrong, as HTML, or null if it is right. @type {(exercise: Exercise, given: string) => string | null} */
function faultOf({ answers, accepted = [0, 0], whyWrong }, given) {
  if (answers) return given === "" ? "Choose an answer first." : answers[Number(given)].whyWrong;
  const [low, high] = accepted;
  // 1,500 is one and a half or fifteen hundred, and the right one of the two is meant.
  const readings = [given, ...(/^\s*[1-9]\d{0,2}(,\d{3})+(\.\d*)?\s*$/.test(given) ? [given.replaceAll(",", "")] : [])];
  const values = readings.map(typedNumber).filter(Number.isFinite);
  if (!values.length) return "Type a number, such as 0.25 or 1/4.";
  if (values.some((value) => low <= value && value <= high)) return null;
  return `Too ${values[values.length - 1] > high ? "high" : "low"}. ${whyWrong}`;
}

/** @param {HTMLFormElement} form */
function clearMark(form) {
  Object.assign(part(form, ".reason"), { innerHTML: "", className: "reason" });
}

class Exercises {
  /**
   * @param {Sheet} sheet
   * @param {SheetOptions} options
   */
  constructor(sheet, options) {
    this.root = fromHtml(SHEET_HTML);
    this.sheet = sheet;
    this.options = options;
    this.run = "";
    /** @type {Record<string, Attempt>} */
    this.attempts = recall("answers")?.[sheet.route]?.exercises ?? {};
    this.forms = new Map(sheet.exercises.map((exercise) => [exercise.id, this.formFor(exercise)]));
    part(this.root, ".list").append(...this.forms.values());
    part(this.root, ".download").onclick = () => this.download();
    part(this.root, ".forget").onclick = () => this.forget();
    this.showProgress();
  }

  /** Where pages keep their answers apart, this takes a moment. @param {"tell" | "forget"} request */
  async reach(request) {
    this.root.ariaBusy = "true";
    await this.options.reachOtherPages?.(request).catch((error) => alert(`One lesson is left out: ${error.message}.`));
    this.root.ariaBusy = null;
  }

  async download() {
    await this.reach("tell");
    saveFile("my-answers.html", answersPage(this.store()), "text/html");
  }

  async forget() {
    if (!confirm("Clear your answers to every lesson's exercises, and your place and guesses in every story?")) return;
    await this.reach("forget");
    this.attempts = {};
    forgetProgress();
    for (const form of this.forms.values()) {
      form.reset();
      clearMark(form);
    }
    this.showProgress();
  }

  /** @type {(exercise: Exercise) => HTMLFormElement} */
  formFor(exercise) {
    const { id, answers, task } = exercise;
    const { options } = this;
    const form = /** @type {HTMLFormElement} */ (fromHtml(EXERCISE_HTML));
    form.dataset.exercise = id;
    part(form, ".prompt").innerHTML = `<strong></strong> <span>${exercise.prompt}</span>`;
    part(form, ".hint p").innerHTML = exercise.hint;
    if (options.hideSolutions) part(form, ".solution").remove();
    else part(form, ".solution p").innerHTML = exercise.solution;
    const field = part(form, ".answer");
    if (answers) {
      field.innerHTML = answers.map(({ text }, i) => `<label><input type="radio" name="answer" value="${i}" /><span>${text}</span></label>`).join("");
      Object.assign(field, { role: "radiogroup", ariaLabel: "Your answer" });
    } else if (!task) {
      field.innerHTML = '<input type="text" name="answer" aria-label="Your answer" maxlength="30" placeholder="0.25 or 1/4" autocomplete="off" />';
    } else if (options.checkTask) setText(part(form, ".check"), "Check my run");
    else part(form, ".check").parentElement.innerHTML = options.noTasks ?? "";
    if (!task) form.answer.value = this.attempts[id]?.given ?? "";
    form.oninput = () => this.record(id, undefined);
    form.onsubmit = (event) => {
      event.preventDefault();
      if (task) options.checkTask?.(id);
      else this.record(id, faultOf(exercise, form.answer.value));
    };
    return form;
  }

  /**
   * @param {string} id
   * @param {string | null | undefined} fault as HTML: null for a right answer, undefined for one not yet checked
   */
  record(id, fault) {
    const [form, exercise] = [this.forms.get(id), this.sheet.exercises.find((other) => other.id === id)];
    if (!form || !exercise) return;
    const given = form.answer?.value ?? "";
    const words = exercise.task ? "The run in the link" : (part(form, ":checked + span")?.textContent ?? given);
    const right = fault === undefined ? null : fault === null;
    // A task that was solved stays solved, with the run that solved it.
    if (right || !exercise.task || !this.attempts[id]?.right) {
      this.attempts[id] = { question: "", given, words, right, link: this.options.link() };
    }
    const solution = this.options.hideSolutions ? "" : exercise.solution;
    const innerHTML = right === null ? "" : right ? `<strong>Right.</strong> ${solution}` : `<strong>Not yet.</strong> ${fault}`;
    Object.assign(part(form, ".reason"), { innerHTML, className: `reason ${right === null ? "" : right ? "right" : "wrong"}` });
    this.store();
    this.showProgress();
  }

  /** A task's mark is about one run, and goes when the settings change. @param {string} run */
  showRun(run) {
    if (run === this.run) return;
    this.run = run;
    for (const { id, task } of this.sheet.exercises) {
      if (task) clearMark(/** @type {HTMLFormElement} */ (this.forms.get(id)));
    }
    this.showProgress();
  }

  /** @returns {Record<string, AnsweredLesson>} every lesson's answers, with this one's unanswered questions */
  store() {
    const { route, title, place } = this.sheet;
    const blank = { given: "", words: "", right: null, link: "" };
    const entries = [...this.forms].map(([id, form]) => {
      return [id, { ...blank, ...this.attempts[id], question: part(form, ".prompt span").textContent }];
    });
    const all = { ...recall("answers"), [route]: { title, place, exercises: Object.fromEntries(entries) } };
    if (!remember("answers", all)) setText(part(this.root, ".small"), "This browser keeps nothing, so download your answers before you leave.");
    return all;
  }

  showProgress() {
    const { exercises } = this.sheet;
    const solved = exercises.filter(({ id }) => this.attempts[id]?.right);
    setText(part(this.root, ".count"), `${solved.length} of ${exercises.length} solved.`);
    for (const exercise of exercises) {
      const form = /** @type {HTMLElement} */ (this.forms.get(exercise.id));
      const mark = exercise.task && !part(form, ".reason.right") ? " ✓ Solved earlier." : " ✓ Solved.";
      setText(part(form, ".prompt strong"), `${exercise.kind}.${solved.includes(exercise) ? mark : ""}`);
    }
  }
}
