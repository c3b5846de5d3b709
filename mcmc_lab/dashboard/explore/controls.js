// A lesson's controls, drawn from the form that form.py sends.

/**
 * @typedef {{key: string, label: string, kind: string, place: string, help: string, shared: boolean,
 *   private: boolean, belongsTo: string[]} & Record<string, any>} ControlForm
 * @typedef {{id: string, label: string, note: string, values: Values}} ScenarioForm
 * @typedef {{route: string, version: string, controls: ControlForm[], scenarios: ScenarioForm[], opening: Values,
 *   reset: Values}} Form
 * @typedef {{change: (change: Change, hand?: "typing") => void, edit: (edit: Edit) => void,
 *   isEditing: () => boolean}} Editor
 * @typedef {{root: HTMLElement, show: (values: Values, unit: number) => void}} ControlView
 * @typedef {(control: ControlForm, editor: Editor) => ControlView} ControlMaker
 */

/** The frame of a control, around the field that its label names. @type {(control: {key: string, label: string, help?: string}, html: string) => [HTMLElement, any]} */
function labelled({ key, label, help }, html) {
  const [root, field] = [fromHtml('<div class="control"><div class="heading"><label></label></div></div>'), fromHtml(html)];
  field.id = `control-${key}`;
  Object.assign(part(root, "label"), { textContent: label, htmlFor: field.id });
  if (help) {
    const tip = fromHtml(`<div role="tooltip" id="help-${key}">${help}</div>`);
    const button = Object.assign(textElement("button", "?"), { className: "help", ariaLabel: `Help for ${label}` });
    button.onkeydown = (event) => void (event.key === "Escape" && button.blur());
    for (const element of [field, button]) element.setAttribute("aria-describedby", tip.id);
    part(root, ".heading").append(button, tip);
  }
  root.append(field);
  return [root, field];
}

/** @type {(select: HTMLSelectElement, options: string[][], placeholder?: string) => void} */
function setOptions(select, options, placeholder) {
  const listed = JSON.stringify(options);
  if (select.dataset.listed === listed) return;
  select.dataset.listed = listed;
  select.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
  if (!placeholder) return;
  select.prepend(Object.assign(new Option(placeholder, ""), { hidden: true }));
  // This menu acts at once, so an arrow key opens it, and does not choose the next entry unseen.
  select.onkeydown = (event) => {
    if (!event.key.startsWith("Arrow") || !select.showPicker) return;
    event.preventDefault();
    select.showPicker();
  };
}

/** @type {(editor: Editor, key: string, value: string | number, hand?: "typing") => void} */
function setValue(editor, key, value, hand) {
  editor.change(() => ({ [key]: String(value) }), hand);
}

/** @type {ControlMaker} */
function slider(control, editor) {
  const [root, field] = labelled(control, '<input type="range">');
  const output = part(root, ".heading").appendChild(Object.assign(textElement("span"), { className: "value", ariaHidden: "true" }));
  /** Of a Scale, with any value between them that a link has brought. @type {number[] | undefined} */
  let stops = control.stops;
  field.oninput = () => setValue(editor, control.key, stops ? stops[field.valueAsNumber] : field.value);
  return {
    root,
    show(values, unit) {
      const value = Number(values[control.key]);
      if (stops && !stops.includes(value)) stops = [...new Set([...control.stops, value])].sort((a, b) => a - b);
      const [min, max, step] = stops ? [0, stops.length - 1, 1] : [control.low, control.high, control.step];
      const text = (value * unit).toLocaleString("en", { maximumSignificantDigits: Math.abs(value * unit) < 1000 ? 4 : 10 });
      Object.assign(field, { min, max, step, value: stops ? stops.indexOf(value) : value, ariaValueText: text });
      setText(output, text);
    },
  };
}

/** A number counts once it is entered, since 1 on the way to 150 may be out of range. @type {ControlMaker} */
function numberBox(control, editor) {
  const { key, low, high, step, whole } = control;
  const [root, field] = labelled(control, `<input type="number" min="${low}" max="${high}" step="${step}">`);
  const fault = Object.assign(textElement("div"), { role: "alert", className: "number-doubt" });
  let shown = "";
  const enter = () => {
    const value = field.valueAsNumber;
    if (value >= low && value <= high && (!whole || Number.isInteger(value))) return setValue(editor, key, value);
    const [from, to] = [low, high].map((end) => end.toLocaleString("en"));
    setText(fault, `This is outside the allowed range: ${whole ? "whole " : ""}numbers from ${from} to ${to}. The run uses ${shown}.`);
    root.append(fault);
  };
  // The browser would step from `min`, and so turn 2.5 into 2.501.
  const stepBy = (/** @type {number} */ by) => {
    field.value = clamp(Number(((Number(field.value) || 0) + by).toPrecision(12)), low, high);
    enter();
  };
  field.oninput = () => fault.remove();
  field.addEventListener("focusout", enter);
  field.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter") enter();
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    stepBy(event.key === "ArrowUp" ? step : -step);
  };
  const row = root.appendChild(fromHtml('<div class="stepper"></div>'));
  const steppers = [-step, step].map((by) =>
    Object.assign(textElement("button", by > 0 ? "+" : "−"), { tabIndex: -1, ariaLabel: by > 0 ? "Increment" : "Decrement", onclick: () => stepBy(by) }),
  );
  row.append(field, ...steppers);
  return {
    root,
    show(values) {
      if (values[key] === shown) return; // what is being typed stays
      field.value = shown = values[key];
      fault.remove();
    },
  };
}

/** @type {ControlMaker} */
function choice(control, editor) {
  const [root, field] = labelled(control, "<select></select>");
  field.onchange = () => setValue(editor, control.key, field.value);
  return {
    root,
    show(values) {
      const options = control.of ? stateOptions(values[control.of]) : control.options;
      const value = control.of ? String(Math.min(Number(values[control.key]), options.length)) : values[control.key];
      setOptions(field, options);
      if (field.value !== value) field.value = value;
    },
  };
}

/** @type {ControlMaker} */
function toggle(control, editor) {
  const [root, field] = labelled(control, '<input type="checkbox" role="switch">');
  part(root, ".heading").prepend(field);
  field.onchange = () => setValue(editor, control.key, Number(field.checked));
  return { root, show: (values) => void (field.checked = values[control.key] === "1") };
}

/** Every key counts at once, but the run waits for Enter, a pause or the next thing done. @type {ControlMaker} */
function textBox(control, editor) {
  const [root, field] = labelled(control, control.multiline ? '<textarea rows="3"></textarea>' : '<input type="text">');
  Object.assign(field, { maxLength: control.longest, placeholder: control.placeholder ?? "", autocomplete: "off", spellcheck: false });
  if (control.longest > 100) root.classList.add("wide");
  field.oninput = () => setValue(editor, control.key, field.value, "typing");
  return { root, show: (values) => void (field.value !== values[control.key] && (field.value = values[control.key])) };
}

/** @type {ControlMaker} */
function curve(control, editor) {
  const pad = new SketchPad(/** @type {any} */ (control), (heights) => setValue(editor, control.key, heights.join("-")));
  pad.root.classList.add("control", "wide");
  return { root: pad.root, show: (values) => pad.show(values[control.key].split("-").map(Number)) };
}

/** By the names of the classes in lesson_kit. @type {(control: ControlForm, editor: Editor) => ControlView} */
function controlView(control, editor) {
  /** @type {Record<string, ControlMaker>} */
  const makers = { Slider: slider, Scale: slider, Number: numberBox, Choice: choice, StateChoice: choice, Toggle: toggle, Text: textBox, Curve: curve, Cells: cells };
  return makers[control.kind](control, editor);
}

const SIDEBAR_HTML = `<div class="lab controls sidebar">
  <div class="buttons"><button class="new">New random run</button><button class="reset">Reset</button></div>
  <details><summary>More settings</summary><div class="controls"></div></details>
</div>`;

/** All the controls of a lesson. Each is made once, and stays whole wherever the page puts it. */
class Controls {
  /**
   * @param {Form} form
   * @param {Editor} editor
   * @param {() => void} onScenario
   */
  constructor(form, editor, onScenario) {
    this.views = new Map(form.controls.map((control) => [control.key, controlView(control, editor)]));
    this.sidebar = fromHtml(SIDEBAR_HTML);
    const [picker, scenario] = labelled({ key: "scenario", label: "Scenario" }, "<select></select>");
    this.scenario = scenario;
    setOptions(scenario, form.scenarios.map(({ id, label }) => [id, label]), "Choose one to try");
    scenario.onchange = () => {
      const values = form.scenarios[scenario.selectedIndex - 1].values;
      editor.change(() => values);
      onScenario();
    };
    /** @param {string} wanted */
    const placed = (wanted) => this.roots(form.controls.filter(({ place }) => place === wanted).map(({ key }) => key));
    this.sidebar.prepend(picker, ...placed("main"));
    this.more = placed("more");
    part(this.sidebar, "details div").append(...this.more);
    part(this.sidebar, ".new").onclick = () => setValue(editor, "seed", Math.floor(Math.random() * 1e6));
    part(this.sidebar, ".reset").onclick = () => editor.change(() => form.reset);
  }

  /** @param {string[]} keys */
  roots(keys) {
    return keys.map((key) => /** @type {ControlView} */ (this.views.get(key)).root);
  }

  /** Which controls apply, and in what unit, is for the server to say. @type {(values: Values, reply: Reply | null) => void} */
  show(values, reply) {
    this.sidebar.hidden = !reply;
    if (!reply) return;
    for (const [key, view] of this.views) {
      view.root.hidden = reply.shown ? !reply.shown.includes(key) : view.root.hidden;
      view.show(values, reply.units?.[key] ?? 1);
    }
    part(this.sidebar, "details").hidden = this.more.every(({ hidden }) => hidden);
  }
}
