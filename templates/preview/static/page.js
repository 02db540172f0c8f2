// The game runs on the server. This page shows what it is sent, and forwards input.

import { Painter } from "./painter.js";
import { Speaker } from "./speaker.js";

const BEZEL = 64;
const MOST_TRANSCRIPT_LINES = 50;
const $ = (id) => document.getElementById(id);
const painter = new Painter($("screen"));
const speaker = new Speaker();
const keysDown = new Map();
let socket;
let game = null;
let paused = false;
let finger = null;
let phrasesOnTheirWay = 0;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function send(op, fields) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ op, ...fields }));
}

function connect() {
  socket = new WebSocket(`ws://${location.host}/play`);
  socket.onopen = () => {
    send("pause", { on: paused });
    send("overlay", { on: $("overlay").checked });
    launch();
  };
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    receivers[message.type](message);
  };
  socket.onclose = () => {
    showStatus("The server has stopped");
    speaker.stop();
    setTimeout(connect, 1000);
  };
}

function launch() {
  send("launch", { screen: $("screens").value, locale: $("locale").value });
}

// What the server sends

const receivers = {
  game(message) {
    game = message;
    document.title = $("name").textContent = game.name;
    $("error").hidden = true;
    $("forget").hidden = !game.saves;
    $("device").classList.toggle("round", game.round);
    $("locale").replaceChildren(...game.locales.map((name) => new Option(name, name, false, name === game.locale)));
    $("locale").hidden = game.locales.length < 2;
    $("transcript").replaceChildren();
    speaker.stop();
    fit();
  },

  controls({ phrases, keys }) {
    $("phrases").replaceChildren(...phrases.map((text) => make("button", { onclick: () => say(text) }, text)));
    $("keys").replaceChildren(...rows(keys));
    $("keys-section").hidden = !keys.length;
  },

  frame(frame) {
    painter.show(frame);
    $("tick").value = frame.tick;
    if (frame.ended) showStatus("The skill has ended");
    else if (paused) showStatus("Paused", "paused");
    else showStatus(`${frame.rate} of ${game.fps} ticks a second`, "running");
    for (const change of frame.sounds) speaker.change(change);
    if (frame.ended) speaker.stop();
    for (const text of frame.speech) {
      transcribe("alexa", text);
      speaker.say(text, game.locale);
    }
    if (frame.fields) showFields(frame.fields);
  },

  error({ title, text }) {
    $("error-title").textContent = title;
    $("error-text").textContent = text;
    $("error").hidden = false;
    showStatus("Stopped");
    speaker.stop();
  },
};

function showStatus(text, className = "") {
  Object.assign($("status"), { value: text, className });
}

function rows(pairs) {
  return pairs.flatMap(([name, value]) => [make("dt", {}, name), make("dd", { title: value }, value)]);
}

/** Each group keeps its element, so that one which is being opened or closed is not replaced under the mouse. */
function showFields(groups) {
  const old = new Map([...$("fields").children].map((element) => [element.dataset.key, element]));
  groups.forEach(({ key, title, values }, place) => {
    const element = old.get(key) ?? make("details", { open: place < 3 }, make("summary"), make("dl"));
    const [summary, list] = element.children;
    old.delete(key);
    element.dataset.key = key;
    if (summary.textContent !== title) summary.textContent = title;
    list.replaceChildren(...rows(values));
    if ($("fields").children[place] !== element) $("fields").insertBefore(element, $("fields").children[place]);
  });
  for (const element of old.values()) element.remove();
}

function transcribe(className, text) {
  const list = $("transcript");
  list.append(make("li", { className }, text));
  if (list.children.length > MOST_TRANSCRIPT_LINES) list.firstChild.remove();
  list.scrollTop = list.scrollHeight;
}

function fit() {
  if (!game) return;
  const { clientWidth, clientHeight } = $("desk");
  const zoom = Math.min((clientWidth - BEZEL) / game.width, (clientHeight - BEZEL) / game.height, 1.5);
  painter.resize(game.width, game.height, Math.max(zoom, 0.05));
}

// Voice

function say(text) {
  const listen = (change) => $("device").classList.toggle("listening", (phrasesOnTheirWay += change) > 0);
  transcribe("player", text);
  listen(1);
  setTimeout(() => {
    listen(-1);
    send("say", { text });
  }, $("delay").valueAsNumber * 1000);
}

$("speak").onsubmit = (event) => {
  event.preventDefault();
  if ($("phrase").value.trim()) say($("phrase").value.trim());
  $("phrase").value = "";
};
$("delay").oninput = () => ($("delay-shown").value = `${$("delay").valueAsNumber.toFixed(1)} s`);

// Keys and touch

addEventListener("keydown", (event) => {
  speaker.resume();
  const { code, key, repeat, target } = event;
  const forThePage = target.matches("input, select") || (target.matches("button, a, summary") && /^(Enter|Space)$/.test(code));
  if (forThePage || event.ctrlKey || event.metaKey || event.altKey || /^(Tab|F\d+)$/.test(code)) return;
  event.preventDefault();
  keysDown.set(code, key);
  send("key", { type: "down", code, key, repeat });
});

function release(code) {
  if (keysDown.has(code)) send("key", { type: "up", code, key: keysDown.get(code), repeat: false });
  keysDown.delete(code);
}
addEventListener("keyup", ({ code }) => release(code));
addEventListener("blur", () => [...keysDown.keys()].forEach(release));

// After a click on a control, the keys go to the game again.
addEventListener("click", ({ target, detail }) => {
  speaker.resume();
  if (detail && !target.matches("select, option") && document.activeElement !== $("phrase")) $("screen").focus({ preventScroll: true });
});

for (const type of ["down", "move", "up", "cancel"]) {
  $("screen").addEventListener(`pointer${type}`, (event) => {
    if (type === "down" && game && finger === null && event.button === 0) {
      finger = event.pointerId;
      $("screen").setPointerCapture(finger);
    }
    if (event.pointerId !== finger) return;
    if (type === "up" || type === "cancel") finger = null;
    const { left, top, width, height } = $("screen").getBoundingClientRect();
    send("pointer", { type, x: ((event.clientX - left) / width) * game.width, y: ((event.clientY - top) / height) * game.height });
  });
}

// Playback

function pause(on) {
  paused = on;
  $("pause").ariaPressed = on;
  $("pause").textContent = on ? "Resume" : "Pause";
  speaker.hold(on);
  send("pause", { on });
}

$("pause").onclick = () => pause(!paused);
$("step").onclick = () => {
  pause(true);
  send("step");
};
$("restart").onclick = launch;
$("forget").onclick = () => send("forget");
$("screens").onchange = $("locale").onchange = () => {
  launch();
  $("screen").focus({ preventScroll: true });
};
$("overlay").onchange = () => send("overlay", { on: $("overlay").checked });
$("sound").onchange = () => speaker.mute(!$("sound").checked);

new ResizeObserver(fit).observe($("desk"));
$("delay").oninput();
$("sound").onchange();
$("screen").focus();
connect();
