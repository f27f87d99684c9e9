// Comforts for the queue and a pull request's page.

for (const preview of document.querySelectorAll(".preview")) {
  const change = preview.querySelector(".fresh");
  if (change) preview.scrollTop = change.getBoundingClientRect().top - preview.getBoundingClientRect().top - 80;
}

document.addEventListener("htmx:afterSwap", () => {
  const notice = document.getElementById("newer-run");
  if (!notice || notice.dataset.run === document.getElementById("pages").dataset.run) return;
  if (document.querySelector(".changed")) notice.hidden = false;
  else location.reload();
});

// Single-key shortcuts. Each only presses or focuses what is on the page.

const useKeys = document.getElementById("use-keys");

function focusNext(selector, step) {
  const all = [...document.querySelectorAll(selector)];
  const here = document.activeElement.closest(".submission, .finding") ?? document.querySelector(".finding:target");
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next = all.filter((each) => here?.compareDocumentPosition(each) === side).at(step > 0 ? 0 : -1) ?? all[0];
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

  document.addEventListener("toggle", ({ target }) => target.matches("[open]:focus-within") && target.querySelector("[name=reason]")?.focus(), true);
}
