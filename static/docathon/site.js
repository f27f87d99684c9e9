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

// A hidden tab asks nothing, and nothing replaces a field in use. Both catch up afterwards.
document.addEventListener("htmx:beforeRequest", (event) => {
  const isInUse = event.detail.requestConfig.verb === "get" && document.activeElement.matches("#live :is(input, select)");
  if (document.hidden || isInUse) event.preventDefault();
});

// An update keeps the map's scroll position and the findings that were unfolded.
let restoreView = () => {};
document.addEventListener("htmx:beforeSwap", () => {
  const scrolled = document.querySelector(".map")?.scrollTop;
  const folds = [...document.querySelectorAll("details[id]")].map(({ id, open }) => ({ id, open }));
  restoreView = () => {
    document.querySelector(".map")?.scrollTo(0, scrolled);
    for (const { id, open } of folds) document.getElementById(id)?.toggleAttribute("open", open);
  };
});

document.addEventListener("htmx:afterSwap", () => {
  restoreView();
  wordTimes();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) document.getElementById("offline").hidden = true;
  const refused = document.querySelector("#messages .error");
  if (detail.successful && detail.elt.matches("[data-clear]") && !refused) detail.elt.reset();
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => (document.getElementById("offline").hidden = false));
}
