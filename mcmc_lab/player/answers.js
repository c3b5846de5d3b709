// The printable page of a visitor's answers.

/** @typedef {{title: string, place: number, exercises: Record<string, Attempt>}} AnsweredLesson */

const ANSWERS_STYLE = `body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 11pt/1.45 system-ui, sans-serif; }
li { margin-bottom: 1em; break-inside: avoid; } li p { margin: 0.2em 0; } a { font-size: 0.8em; overflow-wrap: anywhere; }`;

/** Every text goes in as text, whoever typed it. @type {(lessons: Record<string, AnsweredLesson>) => string} */
function answersPage(lessons) {
  const page = document.implementation.createHTMLDocument("My answers · MCMC Lab");
  page.documentElement.lang = "en";
  page.head.prepend(fromHtml('<meta charset="utf-8" />'), textElement("style", ANSWERS_STYLE));
  page.body.append(
    textElement("h1", "My answers"),
    textElement("p", `MCMC Lab, ${new Date().toLocaleDateString("en-GB", { dateStyle: "long" })}. Name: ______________________`),
    textElement("p", "This page is a record, not proof. It was made in the learner's own browser, and anyone can edit it."),
  );
  for (const { title, exercises } of Object.values(lessons).sort((a, b) => a.place - b.place)) {
    const list = textElement("ol");
    for (const { question, words, right, link } of Object.values(exercises)) {
      const item = list.appendChild(textElement("li"));
      const mark = right === null ? "not checked" : right ? "right" : "not yet right";
      item.append(textElement("p", question));
      item.appendChild(textElement("p")).append(textElement("strong", words ? `Answer: ${words} (${mark})` : "Not answered."));
      if (words && /^(https?|file):/.test(link)) item.append(Object.assign(textElement("a", link), { href: link }));
    }
    page.body.append(textElement("h2", title), list);
  }
  return `<!doctype html>${page.documentElement.outerHTML}`;
}
