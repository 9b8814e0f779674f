// Conveniences for the console. Every form works without them.

const PREVIEW_DELAY = 150;

/**
 * Has a form's times read in the operator's own zone, unless it already holds some.
 * @param {HTMLFormElement} form
 */
function useLocalZone(form) {
  const field = form.elements.namedItem("zone");
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[type=datetime-local]"));
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!(field instanceof HTMLInputElement) || !zone || zone === "Etc/Unknown") return;
  if ([...inputs].some((input) => input.value)) return;
  field.value = zone;
  for (const label of form.querySelectorAll("[data-zone]")) label.textContent = zone;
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
    try {
      const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(fields), signal });
      const next = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("preview");
      if (next) pane.replaceChildren(...next.childNodes);
      pane.dispatchEvent(new Event("portal:rendered", { bubbles: true }));
    } catch {
      // The last preview stays, and the server publishes only what was previewed.
    }
    if (!signal.aborted) pane.ariaBusy = "false";
  }

  form.addEventListener("input", (event) => {
    if (event.target instanceof Node && pane.contains(event.target)) return;
    clearTimeout(timer);
    request.abort();
    request = new AbortController();
    pane.ariaBusy = "true";
    timer = setTimeout(preview, PREVIEW_DELAY);
  });
}

function tickCountdowns() {
  for (const element of document.querySelectorAll("[data-countdown]")) {
    const end = Date.parse(element.getAttribute("data-countdown") ?? "");
    const seconds = Math.max(0, Math.ceil((end - Date.now()) / 1000));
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
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.copy) void copy(target);
});
tickCountdowns();
setInterval(tickCountdowns, 250);
