// Finding and making elements. Text is only ever appended as text.

const MAX_LINES = 50;

export const $ = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Add a line to a scrolling list, which keeps only the latest. */
export function appendLine(list, line) {
  list.append(line);
  if (list.children.length > MAX_LINES) list.firstChild.remove();
  list.scrollTop = list.scrollHeight;
}

/** Leaves equal text alone, so that a selection in it lasts. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Fill a `dl` with names and values. Its elements stay, and so keep their scroll positions. */
export function setRows(list, pairs) {
  while (list.children.length > 2 * pairs.length) list.lastChild.remove();
  while (list.children.length < 2 * pairs.length) list.append(make("dt"), make("dd"));
  pairs.flat().forEach((text, place) => {
    setText(list.children[place], text);
    list.children[place].classList.toggle("grid", text.includes("\n"));
  });
}
