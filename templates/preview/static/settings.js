// What the user has picked lives in the page's address, so that it outlasts a reload and can be bookmarked.

const query = new URLSearchParams(location.search);

export const recall = (name) => query.get(name);

/** Give a control the value that it had before, and store each new one under `name`. */
export function remember(control, name) {
  const isCheckbox = control.type === "checkbox";
  const value = recall(name);
  const isOffered = !control.options || [...control.options].some((option) => option.value === value);
  if (value !== null && isOffered) Object.assign(control, isCheckbox ? { checked: value === "true" } : { value });
  control.addEventListener("input", () => {
    query.set(name, isCheckbox ? control.checked : control.value);
    history.replaceState(null, "", `?${query}`);
  });
}
