// Keeps a page current by swapping in what the server renders, and shows its
// times in the visitor's zone. The page is complete without it.

const UPDATE_EVENT = "system:status:update";
const POLL_WITHOUT_SOCKET = 5_000;
// A socket can die unnoticed, so a page that has one still checks now and then.
const POLL_WITH_SOCKET = 45_000;
const FETCH_TIMEOUT = 8_000;
// In seconds. A CDN serves an older copy only while it cannot reach the portal.
const OLDEST_COPY = 60;
const LONGEST_RECONNECT = 30_000;
// A portal that stops closes all its sockets at once, with this code.
const SERVICE_RESTART = 1012;
const RETURN_SPREAD = 5_000;
// A push reaches every page at once. Most are in tabs that nobody is looking at, which can wait longer.
const VISIBLE_SPREAD = 200;
const HIDDEN_SPREAD = 3_000;
// A lagging replica or a cache must not take the page back. An older status that
// keeps coming for more polls than this is the truth, as after a restore.
const OLDER_ANSWERS_IGNORED = 2;

/** @param {number} delay */
const jitter = (delay) => delay * (0.5 + Math.random());

/** @param {Date} at */
function formatTime(at) {
  const year = at.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return at.toLocaleString(undefined, {
    year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
  });
}

/** @param {ParentNode} root */
function localizeTimes(root) {
  for (const time of root.querySelectorAll("time")) time.textContent = formatTime(new Date(time.dateTime));
}

/**
 * Replaces an element's content, keeping what someone has opened, typed or focused in it.
 * @param {Element} region
 * @param {Element} next
 */
function swap(region, next) {
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  for (const old of region.querySelectorAll("details[id], input[id]")) {
    const twin = next.querySelector(`#${CSS.escape(old.id)}`);
    if (old instanceof HTMLDetailsElement && twin instanceof HTMLDetailsElement) twin.open = old.open;
    if (old instanceof HTMLInputElement && twin instanceof HTMLInputElement) twin.value = old.value;
  }
  localizeTimes(next);
  region.replaceChildren(...next.childNodes);
  const heir = focused && document.getElementById(focused.id);
  heir?.focus({ preventScroll: true });
  if (focused instanceof HTMLInputElement && heir instanceof HTMLInputElement) {
    heir.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

/** @param {HTMLElement} main The element whose data attributes say where the page comes from. */
function follow(main) {
  const { source = "", socket: socketPath = "" } = main.dataset;
  const lostNotice = /** @type {HTMLElement} */ (document.getElementById("contact-lost"));
  const announcer = /** @type {HTMLElement} */ (document.getElementById("announcer"));
  /** What the server last sent for each region, so that only those that changed are touched. */
  const rendered = new Map([...document.querySelectorAll("[data-live]")].map((region) => [region, region.innerHTML]));

  let revision = Number(main.dataset.revision);
  let pushedRevision = 0;
  /** Names the last push that the page had to catch up with, the same for all who got it. */
  let pushName = "";
  let lastContact = new Date();
  let connected = false;
  let failures = 0;
  let olderAnswers = 0;
  let refreshing = false;
  let refreshAgain = false;
  let pollTimer = 0;
  let pushTimer = 0;

  /** @param {Document} page */
  function show(page) {
    const next = page.querySelector("main");
    if (!next?.dataset.revision) throw new Error("not a status page");
    if (Number(next.dataset.revision) < revision && ++olderAnswers <= OLDER_ANSWERS_IGNORED) return;
    olderAnswers = 0;
    const isNewer = Number(next.dataset.revision) > revision;
    revision = Number(next.dataset.revision);
    // What confirmed the last change may no longer be true.
    if (isNewer) document.getElementById("done")?.remove();

    for (const [region, html] of rendered) {
      const twin = page.getElementById(region.id);
      if (!twin || twin.innerHTML === html) continue;
      rendered.set(region, twin.innerHTML);
      swap(region, twin);
    }
    if (isNewer || main.dataset.summary !== next.dataset.summary) {
      main.dataset.summary = next.dataset.summary;
      announcer.textContent = `Status updated. ${next.dataset.summary}`;
    }
    document.title = page.title;
    const icon = page.getElementById("icon")?.getAttribute("href");
    if (icon) document.getElementById("icon")?.setAttribute("href", icon);
  }

  async function refresh() {
    if (refreshing) {
      refreshAgain = true;
      return;
    }
    refreshing = true;
    clearTimeout(pollTimer);
    clearTimeout(pushTimer);
    pushTimer = 0;
    try {
      // The query gets past caches that hold a copy from before the push, which may have the same revision.
      const address = new URL(source, location.href);
      if (pushName) address.searchParams.set("push", pushName);
      const response = await fetch(address, { cache: "no-cache", signal: AbortSignal.timeout(FETCH_TIMEOUT) });
      if (response.status === 401) return location.reload();
      if (Number(response.headers.get("Age")) > OLDEST_COPY) throw new Error("a cache answers for the portal");
      show(new DOMParser().parseFromString(await response.text(), "text/html"));
      failures = 0;
      lastContact = new Date();
    } catch {
      failures++;
    }
    refreshing = false;

    // Written once, as a screen reader reads the alert out again on each change.
    if (failures === 2) lostNotice.querySelector("span")?.replaceChildren(formatTime(lastContact));
    lostNotice.hidden = failures < 2;
    if (refreshAgain) {
      refreshAgain = false;
      void refresh();
    } else {
      pollTimer = setTimeout(refresh, jitter(pollDelay()));
    }
  }

  function pollDelay() {
    // A page about one thing has that thing's revision, which need never catch up.
    const isBehind = pushedRevision > revision && !("partial" in main.dataset);
    if (failures === 1 || (failures === 0 && isBehind)) return 1_000;
    const isCurrent = connected && failures === 0 && olderAnswers === 0;
    return isCurrent && !("poll" in main.dataset) ? POLL_WITH_SOCKET : POLL_WITHOUT_SOCKET;
  }

  /** @param {number} attempt How many connections in a row have ended without a message. */
  function connect(attempt) {
    const address = new URL(socketPath, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    socket.onmessage = (message) => {
      const { event, payload } = JSON.parse(message.data);
      if (event !== UPDATE_EVENT) return;
      const { revision: pushed, summary, generatedAt } = payload.publicStatus;
      const isFirstGreeting = pushedRevision === 0 && attempt === 0;
      connected = true;
      attempt = 0;
      pushedRevision = pushed;
      if (isFirstGreeting && pushed === revision && summary === main.dataset.summary) return;
      pushName = `${pushed}-${Date.parse(generatedAt)}`;
      pushTimer ||= setTimeout(refresh, Math.random() * (document.hidden ? HIDDEN_SPREAD : VISIBLE_SPREAD));
    };
    socket.onclose = ({ code }) => {
      const isRestart = code === SERVICE_RESTART;
      if (connected) {
        connected = false;
        clearTimeout(pollTimer);
        pollTimer = setTimeout(refresh, jitter(isRestart ? POLL_WITHOUT_SOCKET : 2_000));
      }
      const backoff = jitter(Math.min(1_000 * 2 ** attempt, LONGEST_RECONNECT));
      setTimeout(connect, backoff + (isRestart ? Math.random() * RETURN_SPREAD : 0), attempt + 1);
    };
  }

  connect(0);
  pollTimer = setTimeout(refresh, jitter(POLL_WITHOUT_SOCKET));
  addEventListener("online", refresh);
  addEventListener("offline", refresh);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) void refresh();
  });
}

const live = document.querySelector("main");
if (live?.dataset.source) follow(live);
localizeTimes(document);
document.addEventListener("portal:rendered", (event) => {
  if (event.target instanceof Element) localizeTimes(event.target);
});
