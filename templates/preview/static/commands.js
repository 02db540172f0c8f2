// The Commands panel: a form for each command that can be given by name.

import { $, make } from "./dom.js";

const NUMBER_STEPS = { int: 1, float: "any" };

/** `give` gets a command's name and its arguments. One that is left blank is left out. */
export function offerCommands(commands, give) {
  $("commands").replaceChildren(...commands.map((command) => formFor(command, give)));
  $("commands-section").hidden = !commands.length;
}

function formFor({ name, parameters }, give) {
  const controls = parameters.map((each) => Object.assign(controlFor(each), { name: each.name, required: each.required }));
  const onsubmit = (event) => {
    event.preventDefault();
    give(name, Object.fromEntries(controls.filter(({ value }) => value).map((each) => [each.name, valueOf(each)])));
  };
  const labels = controls.map((control) => make("label", {}, control.name, control));
  return make("form", { onsubmit }, make("button", {}, name), ...labels);
}

function controlFor({ kind, choices, required }) {
  if (choices.length) {
    const options = choices.map((choice) => new Option(choice, JSON.stringify(choice)));
    return make("select", {}, ...(required ? options : [new Option(), ...options]));
  }
  return make("input", kind in NUMBER_STEPS ? { type: "number", step: NUMBER_STEPS[kind] } : { maxLength: 200 });
}

function valueOf(control) {
  if (control.matches("select")) return JSON.parse(control.value);
  return control.type === "number" ? control.valueAsNumber : control.value;
}
