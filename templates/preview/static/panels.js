// The parts of the page that only show things: status, errors, notices, warnings, events and fields.

import { $, appendLine, make, setRows, setText } from "./dom.js";

const MAX_NOTICES = 3;
const OPEN_GROUPS = 3;

export function showStatus(text, className = "") {
  Object.assign($("status"), { value: text, className });
}

export function showError(title, text, remedy) {
  setText($("error-title"), title);
  setText($("error-text"), text);
  setText($("error-remedy"), remedy);
  $("error").hidden = false;
  $("ended").hidden = true;
}

/** A notice stays until it is dismissed or the game starts again. */
export function notify(text) {
  const list = $("notices");
  const dismiss = make("button", { className: "small", ariaLabel: "Dismiss", onclick: () => notice.remove() }, "×");
  const notice = make("li", {}, make("pre", {}, text), dismiss);
  [...list.children].find((other) => other.textContent === notice.textContent)?.remove();
  list.append(notice);
  if (list.children.length > MAX_NOTICES) list.firstChild.remove();
}

export function showWarnings(texts) {
  $("warnings").replaceChildren(...texts.map((text) => make("pre", {}, text)));
  $("warning-count").textContent = `${texts.length} warning${texts.length === 1 ? "" : "s"}`;
  $("warning-count").hidden = $("warnings-section").hidden = !texts.length;
}

export function showEvent(tick, text) {
  $("events-section").hidden = false;
  appendLine($("events"), make("li", { value: tick }, text));
}

/** Each group keeps its element, so that one which is being opened or closed is not replaced under the mouse. */
export function showFields(groups) {
  const old = new Map([...$("fields").children].map((element) => [element.dataset.key, element]));
  groups.forEach(({ key, title, values }, place) => {
    const element = old.get(key) ?? make("details", { open: place < OPEN_GROUPS }, make("summary"), make("dl"));
    const [summary, list] = element.children;
    old.delete(key);
    element.dataset.key = key;
    setText(summary, title);
    setRows(list, values);
    if ($("fields").children[place] !== element) $("fields").insertBefore(element, $("fields").children[place]);
  });
  for (const element of old.values()) element.remove();
}
