// Shows a day of the uptime bars on hover, touch and keyboard focus. Every
// listener is on the document, since live.js replaces the bars.

const DAYS = 90;
const TODAY = DAYS - 1;
const SCREEN_MARGIN = 8;
// On a phone a finger covers several bars.
const FINGER_REACH = 10;

const tip = /** @type {HTMLElement} */ (document.getElementById("uptime-tip"));
const cursor = /** @type {HTMLElement} */ (document.getElementById("uptime-cursor"));
const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeZone: "UTC" });

/** @type {{id: string, day: number} | undefined} The bars are named by id, which outlives their element. */
let shown;
let focusedId = "";
/** @type {number | undefined} Where a finger came down, until it has moved away. */
let touchedAt;

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @param {Event} event */
const barsOf = ({ target }) => (target instanceof HTMLElement && target.matches(".bars") ? target : undefined);

/** @param {HTMLElement} bars @param {number} day */
const detailsOf = (bars, day) => bars.parentElement?.querySelector(`[data-day="${day}"]`);

/** @param {HTMLElement} bars @param {number} x */
function dayAt(bars, x) {
  const { left, width } = bars.getBoundingClientRect();
  return clamp(Math.floor(((x - left) / width) * DAYS), 0, TODAY);
}

/**
 * Takes a finger to mean the nearest day with trouble, if it covers one.
 * @param {HTMLElement} bars
 * @param {number} x
 */
function dayUnderFinger(bars, x) {
  for (let distance = 0; distance <= FINGER_REACH; distance++) {
    for (const day of [dayAt(bars, x - distance), dayAt(bars, x + distance)]) {
      if (detailsOf(bars, day)?.matches(":not([hidden])")) return day;
    }
  }
  return dayAt(bars, x);
}

/** @param {HTMLElement} bars @param {number} day */
function describe(bars, day) {
  const date = new Date(bars.dataset.oldest ?? "");
  date.setUTCDate(date.getUTCDate() + day);
  const heading = document.createElement("b");
  heading.textContent = dateFormat.format(date);
  tip.replaceChildren(heading);

  const details = detailsOf(bars, day);
  if (!details?.matches(":not([hidden])")) {
    const verdict = document.createElement("p");
    const measured = bars.dataset.measured?.[day] === "1";
    verdict.dataset.is = measured ? "up" : "unknown";
    verdict.textContent = measured ? "No downtime" : "No data";
    tip.append(verdict);
  }
  for (const line of details?.querySelectorAll("p") ?? []) tip.append(line.cloneNode(true));
}

/**
 * Keeps the tooltip on the screen, and above the bars if it fits, where no finger covers it.
 * @param {HTMLElement} bars
 * @param {number} day
 */
function place(bars, day) {
  const box = bars.getBoundingClientRect();
  const pitch = box.width / DAYS;
  const middle = box.left + (day + 0.5) * pitch;
  const cursorWidth = pitch + 4;
  cursor.style.width = `${cursorWidth}px`;
  cursor.style.translate = `${scrollX + middle - cursorWidth / 2}px ${scrollY + box.top - 3}px`;

  const { offsetWidth: width, offsetHeight: height } = tip;
  const left = clamp(middle - width / 2, SCREEN_MARGIN, document.body.clientWidth - width - SCREEN_MARGIN);
  const above = box.top - height - SCREEN_MARGIN;
  const top = above >= SCREEN_MARGIN ? above : box.bottom + SCREEN_MARGIN;
  tip.style.translate = `${Math.round(scrollX + left)}px ${Math.round(scrollY + top)}px`;
}

/** @param {HTMLElement} bars @param {number} day */
function show(bars, day) {
  shown = { id: bars.id, day };
  describe(bars, day);
  tip.hidden = cursor.hidden = false;
  place(bars, day);
}

function hide() {
  shown = undefined;
  tip.hidden = cursor.hidden = true;
}

function redraw() {
  const bars = shown && document.getElementById(shown.id);
  if (shown && bars) show(bars, shown.day);
  else hide();
}

document.addEventListener("pointerdown", (event) => {
  const bars = barsOf(event);
  if (!bars) return hide();
  touchedAt = event.pointerType === "touch" ? event.clientX : undefined;
  show(bars, (touchedAt === undefined ? dayAt : dayUnderFinger)(bars, event.clientX));
});

document.addEventListener("pointermove", (event) => {
  const bars = barsOf(event);
  const isTremor = event.pointerType === "touch" && Math.abs(event.clientX - (touchedAt ?? Infinity)) < FINGER_REACH;
  if (!bars || isTremor) return;
  touchedAt = undefined;
  const day = dayAt(bars, event.clientX);
  if (shown?.id !== bars.id || shown.day !== day) show(bars, day);
});

document.addEventListener("pointerout", (event) => {
  // A finger leaves when it lifts, which is when its owner starts to read.
  if (barsOf(event) && event.pointerType !== "touch") hide();
});

// The touch has turned into scrolling.
document.addEventListener("pointercancel", hide);

document.addEventListener("focusin", (event) => {
  const bars = barsOf(event);
  if (!bars || bars.id === focusedId) return;
  focusedId = bars.id;
  if (!bars.matches(":focus-visible")) return;
  show(bars, TODAY);
  // The browser has yet to scroll the bars into view.
  requestAnimationFrame(redraw);
});

// A live update takes the focus and gives it back in one go, so look once that is over.
document.addEventListener("focusout", () => queueMicrotask(() => {
  if (document.activeElement?.id === focusedId) return;
  if (shown?.id === focusedId) hide();
  focusedId = "";
}));

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return hide();
  const bars = barsOf(event);
  if (!bars || event.altKey || event.ctrlKey || event.metaKey) return;
  const from = shown?.id === bars.id ? shown.day : TODAY;
  const day = { ArrowLeft: from - 1, ArrowRight: from + 1, PageUp: from - 7, PageDown: from + 7, Home: 0, End: TODAY }[event.key];
  if (day === undefined) return;
  event.preventDefault();
  show(bars, clamp(day, 0, TODAY));
  document.getElementById("announcer")?.replaceChildren([...tip.children].map((line) => line.textContent).join(". "));
});

addEventListener("resize", redraw);
// A notice that comes or goes moves the bars, so any region's update counts.
const updates = new MutationObserver(redraw);
for (const region of document.querySelectorAll("[data-live]")) updates.observe(region, { childList: true });
