// Single-key shortcuts for the queue and a pull request. Each only presses or focuses what is on the page.

const useKeys = document.getElementById("use-keys");

function focusNext(selector, step) {
  const all = [...document.querySelectorAll(selector)];
  const here = all.findIndex((each) => each.closest(".submission, .finding").contains(document.activeElement));
  const next = all[here < 0 ? 0 : Math.max(here + step, 0) % all.length];
  next?.focus();
  next?.scrollIntoView({ block: "center" });
}

const ACTIONS = {
  j: () => focusNext("[data-row]", 1),
  k: () => focusNext("[data-row]", -1),
  d: () => focusNext("[data-finding]", 1),
  o: () => {
    const address = document.activeElement.closest("[data-github]")?.dataset.github;
    if (address) open(address, "_blank", "noopener");
  },
};

if (useKeys) {
  useKeys.checked = localStorage.keys !== "off";
  useKeys.addEventListener("change", () => (localStorage.keys = useKeys.checked ? "on" : "off"));

  document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    const isTyping = target.matches("input:not([type=checkbox]), select, textarea");
    if (!useKeys.checked || isTyping || ctrlKey || metaKey || altKey || !/^[a-z]$/.test(key)) return;
    const control = document.querySelector(`[data-key="${key}"]`);
    if (control) control.click();
    else ACTIONS[key]?.();
  });

  document.addEventListener("toggle", ({ target }) => target.open && target.querySelector("[name=reason]")?.focus(), true);
}
