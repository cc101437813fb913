"use strict";
// The run, and what every part of the page uses. Whatever came from the run is set as text, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const { run, chapters, media } = data;
const notesOf = (type) => data.notes.filter((note) => note.type === type);
const $ = (selector) => document.querySelector(selector);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const link = (href, text) => Object.assign(make("a", "", text), { href });
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const badge = (verdict) => make("span", `badge ${verdict}`, verdict);
const setFacts = (element, facts) => element.replaceChildren(...facts.filter(Boolean).map((fact) => make("span", "", fact)));

// What has no step belongs to the last chapter.
const chapterIndexes = new Map(chapters.map(({ step }, index) => [step?.id, index]));
const chapterOf = (id) => chapterIndexes.get(id ?? undefined);
const stepLink = (id, text) => (chapterOf(id) === undefined ? text : link(`#step-${chapterOf(id) + 1}`, text));

// Empty if the run has only one.
const hasTerminals = Object.keys(data.commands).length > 1;
const terminalName = (index) => (hasTerminals && Number.isFinite(index) ? `terminal ${index + 1}` : "");

function duration(micros) {
  if (micros >= 6e8) return micros >= 72e8 ? `${+(micros / 36e8).toFixed(2)} h` : `${+(micros / 6e7).toFixed(2)} min`;
  if (micros >= 1e6) return `${(micros / 1e6).toFixed(2)} s`;
  return `${(micros / 1e3).toFixed(micros < 1e3 ? 2 : micros < 1e4 ? 1 : 0)} ms`;
}

// A virtual clock's time.
const date = (micros) => new Date(Math.min(micros / 1000, 8e15)).toISOString().replace(".000", "");

function drawCommand(purpose, command) {
  const [text, button] = [make("pre", "", command), make("button", "", "Copy")];
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(text);
    // A page that is served over plain HTTP has only the older way.
    const written = navigator.clipboard?.writeText(command) ?? Promise.reject();
    const isCopied = await written.then(() => true, () => document.execCommand("copy"));
    button.textContent = isCopied ? "Copied" : "Selected";
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  return make("div", "command", make("p", "quiet", purpose), text, button);
}
