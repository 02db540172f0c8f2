// The Voice panel: what Alexa is doing, phrases on their way to the skill, and a transcript of both sides.

import { $, appendLine, make, setText } from "./dom.js";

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

  /** The game is over, so its question closes, and the phrases that are on their way to it are dropped. */
  hangUp() {
    this.showActivity("");
    this.offer($("choices"), []);
    this.#delayed.forEach((timer) => this.#forget(timer));
  }

  /** `activity` is "speaking", "listening" or "". */
  showActivity(activity) {
    $("device").dataset.alexa = activity;
    setText($("alexa"), activity && `Alexa is ${activity}`);
  }

  /** Fill an element with a button that says each phrase. The same ones stay, so that none is replaced in mid-click. */
  offer(element, phrases) {
    if (JSON.stringify(phrases) === JSON.stringify([...element.children].map((each) => each.textContent))) return;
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
