// Sorts keys and touches between the game and the page's own controls.

import { $ } from "./dom.js";

/** Pass on what is meant for the game. A pointer's place is given as fractions of the screen's size. */
export function forwardInput({ sendKey, sendPointer }) {
  forwardKeys(sendKey);
  forwardPointer(sendPointer);
  returnFocus();
}

function isForPage({ target, code, isComposing, ctrlKey, metaKey, altKey }) {
  const presses = target.matches("button, a, summary") && /^(Enter|Space)$/.test(code);
  const isShortcut = ctrlKey || metaKey || altKey || /^(Tab|F\d+)$/.test(code);
  return target.matches("input, select") || presses || isShortcut || isComposing;
}

function forwardKeys(send) {
  const keysDown = new Map();
  const release = (code) => {
    if (keysDown.has(code)) send({ type: "up", code, key: keysDown.get(code), repeat: false });
    keysDown.delete(code);
  };
  addEventListener("keydown", (event) => {
    if (isForPage(event)) return;
    const { code, key, repeat } = event;
    event.preventDefault();
    keysDown.set(code, key);
    send({ type: "down", code, key, repeat });
  });
  addEventListener("keyup", ({ code }) => release(code));
  addEventListener("blur", () => [...keysDown.keys()].forEach(release));
}

/** A device follows only one finger. */
function forwardPointer(send) {
  let finger = null;
  for (const type of ["down", "move", "up", "cancel"]) {
    $("screen").addEventListener(`pointer${type}`, (event) => {
      if (type === "down" && finger === null && event.button === 0) {
        finger = event.pointerId;
        $("screen").setPointerCapture(finger);
      }
      if (event.pointerId !== finger) return;
      if (type === "up" || type === "cancel") finger = null;
      const { left, top, width, height } = $("screen").getBoundingClientRect();
      send(type, (event.clientX - left) / width, (event.clientY - top) / height);
    });
  }
}

/** After the mouse has worked a control, keys go to the game again. After the keyboard has, they stay with it. */
function returnFocus() {
  let byPointer = false;
  const toGame = () => byPointer && $("screen").focus({ preventScroll: true });
  addEventListener("pointerdown", () => (byPointer = true));
  addEventListener("keydown", () => (byPointer = false));
  addEventListener("click", () => document.activeElement.matches("select, form input") || toGame());
  addEventListener("change", ({ target }) => target.matches("nav select") && toGame());
}
