// The game runs on the server. This page shows what it is sent, and forwards input.

import { offerCommands } from "./commands.js";
import { $, make, setRows } from "./dom.js";
import { forwardInput } from "./input.js";
import { Painter } from "./painter.js";
import { notify, showError, showEvent, showFields, showStatus, showWarnings } from "./panels.js";
import { recall, remember } from "./settings.js";
import { Speaker } from "./speaker.js";
import { Voice } from "./voice.js";

const RECONNECT_MS = 1000;
const SLOW_ANSWER_MS = 1000;
const NO_SERVER = "the preview's server has stopped";

remember($("screens"), "screen");
remember($("locale"), "locale");
for (const id of ["overlay", "sound", "delay"]) remember($(id), id);

const painter = new Painter($("screen"));
const speaker = new Speaker();
const voice = new Voice(deliver);
let socket;
let game = null;
let paused = false;
let awaited = { request: null, since: 0 };

/** Tells whether the message could be sent. */
function send(op, fields) {
  const isOpen = socket.readyState === WebSocket.OPEN;
  if (isOpen) socket.send(JSON.stringify({ op, ...fields }));
  return isOpen;
}

function connect() {
  socket = new WebSocket(`ws://${location.host}/play`);
  socket.onopen = () => {
    $("error").hidden = true;
    showStatus("Building");
    send("pause", { on: paused });
    send("overlay", { on: $("overlay").checked });
    launch();
  };
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    receivers[message.type](message);
  };
  socket.onclose = () => {
    if ($("status").className !== "offline") fallSilent();
    const command = `apl-sprites preview ${$("file").textContent}`;
    showError("The preview's server has stopped", command, "Run this again, and the page goes on.");
    showStatus("The server has stopped", "offline");
    setTimeout(connect, RECONNECT_MS);
  };
}

function launch() {
  voice.hangUp();
  send("launch", { screen: $("screens").value, locale: recall("locale") ?? "" });
}

function fallSilent() {
  voice.hangUp();
  speaker.stop();
}

// What the server sends

const receivers = {
  game(message) {
    game = message;
    document.title = $("name").textContent = game.name;
    $("error").hidden = $("ended").hidden = $("events-section").hidden = true;
    $("open").textContent = game.opening;
    $("device").classList.toggle("round", game.round);
    $("locale").replaceChildren(...game.locales.map((name) => new Option(name, name, false, name === game.locale)));
    $("locale").hidden = game.locales.length < 2;
    $("screen").lang = $("phrase").lang = $("transcript").lang = game.locale;
    for (const id of ["transcript", "events", "notices"]) $(id).replaceChildren();
    painter.setScreen(game.width, game.height);
    showStatus("Launching", "waiting");
    fallSilent();
  },

  controls({ phrases, keys, commands }) {
    offerCommands(commands, give);
    voice.offer($("phrases"), phrases);
    setRows($("keys"), keys);
    $("keys-section").hidden = !keys.length;
  },

  frame(frame) {
    painter.show(frame);
    $("tick").value = frame.tick;
    $("ended").hidden = !frame.ended;
    showStatus(...statusOf(frame));
    for (const change of frame.sounds) speaker.change(change);
    if (frame.ended) speaker.stopPlayers();
    voice.showActivity(frame.alexa);
    if (frame.choices) voice.offer($("choices"), frame.choices);
    for (const text of frame.speech) {
      voice.transcribe("alexa", text);
      speaker.say(text, game.locale);
    }
    for (const text of frame.events) showEvent(frame.tick, text);
    if (frame.fields) showFields(frame.fields);
  },

  error({ title, text }) {
    showError(title, text, "Save a change, and the game starts again.");
    showStatus("Stopped");
    fallSilent();
  },

  notice: ({ text }) => notify(text),
  warnings: ({ texts }) => showWarnings(texts),
};

function statusOf(frame) {
  if (frame.awaited !== awaited.request) awaited = { request: frame.awaited, since: performance.now() };
  if (frame.ended) return ["The skill has ended"];
  if (paused) return ["Paused", "paused"];
  if (awaited.request && performance.now() - awaited.since > SLOW_ANSWER_MS) return ["Waiting for the skill", "waiting"];
  return [`${frame.rate} of ${game.fps} ticks a second`, "running"];
}

// The controls

function pause(on) {
  paused = on;
  $("pause").ariaPressed = on;
  $("pause").textContent = on ? "Resume" : "Pause";
  speaker.hold(on);
  send("pause", { on });
}

function deliver(text) {
  speaker.interrupt();
  if (!send("say", { text })) notify(`Nothing heard that, because ${NO_SERVER}.`);
}

function give(name, values) {
  if (!send("command", { name, arguments: values })) notify(`Nothing was sent, because ${NO_SERVER}.`);
}

async function download() {
  const response = await fetch("export.json").catch(() => null);
  if (!response) return notify(`Nothing was downloaded, because ${NO_SERVER}.`);
  if (!response.ok) return notify(`Nothing was downloaded, because ${await response.text()}.`);
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: $("download").value }).click();
  URL.revokeObjectURL(href);
}

$("pause").onclick = () => pause(!paused);
$("step").onclick = () => {
  pause(true);
  send("step");
};
$("restart").onclick = $("open").onclick = $("screens").onchange = $("locale").onchange = launch;
$("download").onclick = download;
$("forget").onclick = () => send("forget") || notify(`The saves are kept, because ${NO_SERVER}.`);
$("overlay").onchange = () => send("overlay", { on: $("overlay").checked });
$("sound").onchange = () => speaker.mute(!$("sound").checked);
for (const type of ["keydown", "click"]) addEventListener(type, () => speaker.resume());

forwardInput({
  sendKey: (key) => send("key", key),
  sendPointer: (type, across, down) => game && send("pointer", { type, x: across * game.width, y: down * game.height }),
});
$("sound").onchange();
$("screen").focus();
connect();
