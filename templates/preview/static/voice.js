// The Voice panel: phrases on their way to the skill, and a transcript of both sides.

import { $, appendLine, make } from "./dom.js";

export class Voice {
  #delayed = new Set();
  #deliver;

  /** `deliver` gets each phrase once its delay is over. */
  constructor(deliver) {
    this.#deliver = deliver;
    $("speak").onsubmit = (event) => {
      event.preventDefault();
      if ($("phrase").value.trim()) this.say($("phrase").value.trim());
      $("phrase").value = "";
    };
    $("delay").oninput = () => ($("delay-shown").value = `${$("delay").valueAsNumber.toFixed(1)} s`);
    $("delay").oninput();
  }

  say(text) {
    this.transcribe("player", text);
    const timer = setTimeout(() => {
      this.#forget(timer);
      this.#deliver(text);
    }, $("delay").valueAsNumber * 1000);
    this.#delayed.add(timer);
    $("device").classList.add("hearing");
  }

  /** Drop the phrases that are on their way, since they were meant for a game that is over. */
  hangUp() {
    this.#delayed.forEach((timer) => this.#forget(timer));
  }

  /** Fill an element with a button that says each phrase. */
  offer(element, phrases) {
    element.replaceChildren(...phrases.map((text) => make("button", { onclick: () => this.say(text) }, text)));
  }

  transcribe(className, text) {
    appendLine($("transcript"), make("li", { className }, text));
  }

  #forget(timer) {
    clearTimeout(timer);
    this.#delayed.delete(timer);
    $("device").classList.toggle("hearing", this.#delayed.size > 0);
  }
}
