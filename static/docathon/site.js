// Comforts only: every page works without this file.

document.documentElement.classList.add("scripted");

const language = document.documentElement.lang;
const relative = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
const exact = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
const UNITS = { year: 31536000, month: 2592000, day: 86400, hour: 3600, minute: 60, second: 1 };

function wordTimes() {
  for (const time of document.querySelectorAll("time")) {
    const moment = new Date(time.dateTime);
    const seconds = (moment - Date.now()) / 1000;
    const unit = Object.keys(UNITS).find((name) => Math.abs(seconds) >= UNITS[name]) ?? "second";
    const wordings = [relative.format(Math.trunc(seconds / UNITS[unit]), unit), exact.format(moment)];
    [time.textContent, time.title] = time.matches(".exact") ? wordings.reverse() : wordings;
  }
}
wordTimes();
setInterval(wordTimes, 30000);

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-dismiss]")) target.closest(".notice").remove();
  if (target.matches("[data-copy]")) {
    const code = target.previousElementSibling;
    getSelection().selectAllChildren(code);
    // Plain HTTP on a local network has no clipboard API.
    await (navigator.clipboard?.writeText(code.textContent) ?? document.execCommand("copy"));
    target.textContent = target.dataset.done;
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-most]")) {
    target.setCustomValidity(target.files[0]?.size > target.dataset.most ? target.dataset.tooLarge : "");
    target.reportValidity();
  }
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("[name=task]")) box.checked = target.checked;
  }
});

document.addEventListener("submit", ({ target, submitter }) => {
  if (target.matches("[data-busy]")) submitter?.setAttribute("aria-busy", "true");
});

// A reload must not send the form again.
if (document.querySelector("[data-shown-once]")) history.replaceState(null, "", location.href);

addEventListener("pageshow", () => document.querySelector("[aria-busy]")?.removeAttribute("aria-busy"));

// The second half of a double click, or a key that is held, would press whatever has replaced the button.
for (const name of ["click", "keydown"]) {
  document.addEventListener(name, (event) => {
    const isRepeat = name === "click" ? event.detail > 1 : event.repeat && event.key === "Enter";
    if (!isRepeat || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}

// Forms are sent one after another, from an element that no update replaces, so that each gets its answer.
let lastForm = Promise.resolve();
let formsUnderWay = 0;
document.addEventListener("htmx:confirm", (event) => {
  const { verb, path, elt, triggeringEvent } = event.detail;
  if (verb !== "post" || elt.id === "forms") return;
  event.preventDefault();
  const form = elt.closest("form");
  const values = new FormData(form, elt === form ? triggeringEvent.submitter : elt);
  if (!formsUnderWay++) {
    document.getElementById("messages").replaceChildren();
    document.getElementById("failed").hidden = true;
  }
  lastForm = lastForm
    .then(() => htmx.ajax("post", path, { source: "#forms", values: Object.fromEntries(values) }))
    .then(() => form.matches("[data-clear]") && clearIfAccepted(form, values))
    .catch(() => {}) // htmx:sendError tells of it.
    .finally(() => formsUnderWay--);
});

function clearIfAccepted(form, sent) {
  const isRefused = document.querySelector("#messages .error, #failed:not([hidden])");
  if (!isRefused && form.elements.tasks.value === sent.get("tasks")) form.reset();
}

// A hidden tab asks nothing, and nothing replaces a form in use. Both catch up afterwards.
const IN_USE = "#live :is(input, select, form:has([name=reason]) *), #choices select";
const isUpdate = ({ verb, elt }) => verb === "get" && !elt.closest("form");
document.addEventListener("htmx:beforeRequest", (event) => {
  const isInUse = document.hidden || formsUnderWay || document.activeElement.matches(IN_USE);
  if (isUpdate(event.detail.requestConfig) && isInUse) event.preventDefault();
});

// An update that overlaps a form or a filter may be older than that one's answer. It is dropped, and the next poll catches up.
const updatesUnderWay = new Set();
document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (isUpdate(detail.requestConfig)) updatesUnderWay.add(detail.xhr);
  else updatesUnderWay.clear();
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!isUpdate(detail.requestConfig)) updatesUnderWay.clear();
  else if (!updatesUnderWay.delete(detail.xhr) && detail.requestConfig.elt.hasAttribute("hx-select-oob")) detail.shouldSwap = false;
});

// Gives a function that puts the focus back: on the same control, or else on whatever has taken its place.
function keepFocus() {
  const focused = document.activeElement;
  const region = focused.closest("#live, #tasks")?.id;
  const controls = () => [...document.querySelectorAll(`#${region} :is(a[href], button, summary)`)].filter((each) => each.checkVisibility());
  const place = region ? controls().indexOf(focused) : -1;
  return () => {
    if (place < 0 || focused.isConnected || document.activeElement !== document.body) return;
    const now = controls();
    const distance = (each) => Math.abs(now.indexOf(each) - place);
    const [same] = now.filter((each) => each.href && each.href === focused.href).sort((a, b) => distance(a) - distance(b));
    (same ?? now[place] ?? now.at(-1))?.focus({ preventScroll: true });
  };
}

// An update keeps the focus, the map's scroll position and whatever was unfolded.
let restoreView = () => {};
document.addEventListener("htmx:beforeSwap", () => {
  const scrolled = document.querySelector(".map")?.scrollTop;
  const folds = [...document.querySelectorAll("details[id]")].map(({ id, open }) => ({ id, open }));
  const restoreFocus = keepFocus();
  restoreView = () => {
    document.querySelector(".map")?.scrollTo(0, scrolled);
    for (const { id, open } of folds) document.getElementById(id)?.toggleAttribute("open", open);
    restoreFocus();
  };
});

const phase = () => document.getElementById("version")?.dataset.phase;
const firstPhase = phase();
document.addEventListener("htmx:afterSwap", () => {
  if (phase() && phase() !== firstPhase) location.reload(); // The event has begun, or ended.
  restoreView();
  wordTimes();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) document.getElementById("offline").hidden = true;
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, ({ target }) => {
    document.getElementById(target.id === "forms" ? "failed" : "offline").hidden = false;
  });
}
