// Conveniences for the console. Every form works without them.

const PREVIEW_DELAY = 150;
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const NO_PREVIEW = "This preview is out of date: you are offline or signed out. " +
  "To keep your text, sign in from another tab, then type here again.";

// A countdown follows the server's clock, which is the one that lifts the lock.
const clockOffset = Date.parse(document.getElementById("server-time")?.getAttribute("value") ?? "") - Date.now();

/** @param {number} instant */
const wallClock = (instant) => new Date(instant - new Date(instant).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);

/**
 * Has a form's times read in the operator's own zone, unless that would change what one means.
 * @param {HTMLFormElement} form
 */
function useLocalZone(form) {
  const field = form.elements.namedItem("zone");
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!(field instanceof HTMLInputElement) || !zone || zone === "Etc/Unknown") return;

  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[type=datetime-local]"));
  const filled = [...inputs].filter((input) => input.value).map((input) => ({ input, at: Date.parse(input.dataset.instant ?? "") }));
  // A time that was typed has no instant, and one near a change of the clocks may come twice.
  const isPlain = (/** @type {number} */ at) => new Date(at - HOUR).getTimezoneOffset() === new Date(at + HOUR).getTimezoneOffset();
  if (!filled.every(({ input, at }) => input.value === input.defaultValue && isPlain(at))) return;

  for (const { input, at } of filled) input.value = wallClock(at);
  field.value = zone;
  for (const label of form.querySelectorAll("[data-zone]")) label.textContent = zone;
}

/** @param {string} text */
function warning(text) {
  return Object.assign(document.createElement("p"), { id: "no-preview", className: "alert outage", role: "alert", textContent: text });
}

/**
 * Keeps the server's preview in step with what is typed.
 * @param {HTMLFormElement} form
 */
function previewWhileTyping(form) {
  const pane = /** @type {HTMLElement} */ (document.getElementById("preview"));
  let timer = 0;
  let request = new AbortController();

  async function preview() {
    const { signal } = request;
    const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    const next = await fetch(form.action, { method: "POST", body: new URLSearchParams(fields), signal })
      .then(async (response) => new DOMParser().parseFromString(await response.text(), "text/html").getElementById("preview"))
      .catch(() => null);
    if (signal.aborted) return;
    if (next) {
      pane.replaceChildren(...next.childNodes);
      pane.dispatchEvent(new Event("portal:rendered", { bubbles: true }));
    } else if (!document.getElementById("no-preview")) {
      pane.prepend(warning(NO_PREVIEW));
    }
    pane.ariaBusy = "false";
  }

  form.addEventListener("input", (event) => {
    if (event.target instanceof Element && event.target.closest("#preview, [data-filter]")) return;
    clearTimeout(timer);
    request.abort();
    request = new AbortController();
    pane.ariaBusy = "true";
    // The server would refuse it, as it publishes only what was previewed.
    pane.querySelector("[name=publish]")?.setAttribute("disabled", "");
    timer = setTimeout(preview, PREVIEW_DELAY);
  });
}

/**
 * Narrows a long list of check boxes to what is searched for, and ticks all of those at once.
 * @param {Element} picker
 */
function filterChoices(picker) {
  const search = /** @type {HTMLInputElement} */ (picker.querySelector("[data-filter]"));
  const boxes = [...picker.querySelectorAll("label")].map((label) => ({ label, box: /** @type {HTMLInputElement} */ (label.control) }));
  const count = () => picker.querySelector("output")?.replaceChildren(`${boxes.filter(({ box }) => box.checked).length} ticked`);

  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const { label, box } of boxes) label.hidden = !words.every((word) => `${label.textContent} ${box.value}`.toLowerCase().includes(word));
  });
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault();
  });
  picker.querySelector("button")?.addEventListener("click", () => {
    const shown = boxes.filter(({ label }) => !label.hidden).map(({ box }) => box);
    const tick = !shown.every((box) => box.checked);
    for (const box of shown) box.checked = tick;
    picker.dispatchEvent(new Event("input", { bubbles: true }));
  });
  picker.addEventListener("input", count);
  count();
}

function tickCountdowns() {
  for (const element of document.querySelectorAll("[data-countdown]")) {
    const end = Date.parse(element.getAttribute("data-countdown") ?? "");
    const seconds = Math.max(0, Math.ceil((end - Date.now() - clockOffset) / 1000));
    element.textContent = `in ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
}

/** @param {HTMLElement} button A button whose data-copy holds the id of the text to copy. */
async function copy(button) {
  const text = document.getElementById(button.dataset.copy ?? "");
  if (!text) return;
  // Browsers offer no clipboard over plain HTTP, where the selection is left to copy by hand.
  getSelection()?.selectAllChildren(text);
  if (!isSecureContext) return;
  button.textContent = await navigator.clipboard.writeText(text.innerText).then(() => "Copied", () => "Selected");
}

for (const form of document.forms) {
  if (!("preview" in form.dataset)) continue;
  useLocalZone(form);
  previewWhileTyping(form);
}
document.querySelectorAll(".picker").forEach(filterChoices);
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.copy) void copy(target);
  if (target instanceof Element && !target.closest(".more")) document.querySelector(".more")?.removeAttribute("open");
});
tickCountdowns();
setInterval(tickCountdowns, 250);
