// The status banner for other sites. At most 3 KB gzipped: see docs/widget.md.
(() => {
  /** @typedef {{visible: boolean, state: string, badgeText: string, title: string, message: string,
   *   dismissible: boolean, capabilities: Record<string, boolean>}} Banner */
  const base = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
  const css = `
:host { display: block; color-scheme: light dark; --tone: light-dark(#955600, #f0b345) }
:host([hidden]) { display: none !important }
:host([data-state=paused]) { --tone: light-dark(#6d35d0, #bda3ff) }
:host([data-state=maintenance]) { --tone: light-dark(#1d55c4, #8ab4ff) }
[part=banner] {
  --accent: var(--portal-accent, var(--tone));
  display: flex; flex-wrap: wrap; align-items: baseline; gap: .4em .8em; padding: .8em 1.2em;
  border-bottom: 1px solid color-mix(in srgb, var(--accent) 30%, transparent);
  background: var(--portal-background, color-mix(in srgb, var(--accent) 10%, Canvas));
  color: var(--portal-color, CanvasText); font: var(--portal-font, 15px/1.5 Inter, system-ui, sans-serif)
}
b { padding: .2em .8em; border-radius: 1em; background: var(--accent); color: Canvas; font-size: .8em }
p { flex: 1 1 20em; margin: 0; display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 4;
  overflow: hidden; overflow-wrap: anywhere; white-space: pre-line }
a, button { padding: 0; border: 0; background: none; color: inherit; font: inherit; text-decoration: underline; cursor: pointer }`;

  /** @param {() => void} task @param {number} seconds */
  const later = (task, seconds) => setTimeout(task, seconds * 1000 * (0.5 + Math.random()));

  /** @param {ParentNode} parent @param {string} tag @param {string} part */
  const add = (parent, tag, part, more = {}) => parent.appendChild(Object.assign(document.createElement(tag), { part }, more));

  /** @param {(banner: Banner) => void} show */
  function follow(show) {
    let revision = 0, failures = 0, live = false;
    async function poll() {
      try {
        if (!live) {
          // The query skips older copies in caches.
          const response = await fetch(`${base}status/ui-banner?revision=${revision}`,
            { cache: "no-cache", credentials: "omit", signal: AbortSignal.timeout(8000) });
          const banner = await response.json();
          if (banner.capabilities && !live) show(banner);
        }
      } catch { /* Keep the last status. */ }
      later(poll, 5);
    }
    function connect() {
      const socket = new WebSocket(`ws${base.slice(4)}ws/status`);
      socket.onmessage = ({ data }) => {
        const { publicStatus, uiContract } = JSON.parse(data).payload;
        failures = 0;
        // A lower revision may never catch up, so polling goes on.
        live = publicStatus.revision >= revision;
        if (!live) return;
        revision = publicStatus.revision;
        show(uiContract);
      };
      socket.onclose = () => {
        live = false;
        later(connect, Math.min(2 ** failures++, 30));
      };
      // A socket can die unnoticed.
      later(() => socket.close(), 120);
    }
    poll();
    connect();
  }

  function start() {
    const host = /** @type {HTMLElement} */ (document.querySelector("portal-banner") ?? document.createElement("portal-banner"));
    if (host.shadowRoot) return; // The tag is there twice.
    const root = host.attachShadow({ mode: "open" }), sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [sheet];
    const bar = add(root, "div", "banner", { role: "alert" }), badge = add(bar, "b", "badge"), text = add(bar, "p", "text");
    const title = add(text, "strong", "title"), message = add(text, "span", "message");
    add(bar, "a", "link", { href: base, textContent: "Status page" });
    const dismiss = add(bar, "button", "dismiss", { textContent: "Dismiss" });
    /** @type {Banner["capabilities"]} */
    let capabilities = {}, last = "", dismissed = "";
    /** @type {Element[]} */
    let controls = [];

    function update() {
      if (!host.isConnected) document.body?.prepend(host);
      // A control that has left the page may return when nothing watches.
      const gone = controls.filter((control) => !control.isConnected);
      controls = [...document.querySelectorAll("[data-portal-scope], [disabled=portal], [inert=portal]")];
      for (const control of [...gone, ...controls]) {
        const scopes = control.getAttribute("data-portal-scope")?.toLowerCase()
          .replace(/[-_]+(\w?)/g, (_, letter) => letter.toUpperCase()).match(/\S+/g);
        // The value marks it as ours. A page that sets .disabled overwrites that, and so takes it over.
        if (control.isConnected && scopes?.some((scope) => capabilities.readOnly || capabilities[`${scope}Enabled`] === false)) {
          const name = "disabled" in control ? "disabled" : "inert";
          if (control.getAttribute(name) === null) control.setAttribute(name, "portal");
        } else {
          // A custom element that is defined late can have both.
          for (const name of ["disabled", "inert"]) if (control.getAttribute(name) === "portal") control.removeAttribute(name);
        }
      }
    }
    const observer = new MutationObserver(update);

    /** @param {string} value */
    function remember(value) {
      dismissed = value;
      try {
        if (value) localStorage.setItem(base, value);
        else localStorage.removeItem(base);
      } catch { /* Storage is optional. */ }
    }

    /** @param {Banner} banner */
    function show(banner) {
      // The countdown alone is no change.
      const next = JSON.stringify({ ...banner, retryAfterSeconds: 0 }), words = banner.badgeText + banner.message;
      if (next === last) return;
      last = next;
      capabilities = banner.capabilities;
      badge.textContent = banner.badgeText;
      title.textContent = `${banner.title}. `;
      message.textContent = banner.message === `${banner.title}.` ? "" : banner.message;
      dismiss.hidden = !banner.dismissible;
      dismiss.onclick = () => {
        host.hidden = true;
        remember(words);
      };
      if (dismissed !== words) remember("");
      host.hidden = !banner.visible || dismissed === words;
      host.dataset.state = banner.state;
      update();
      // Watching costs the page nothing until there is trouble.
      if (banner.visible) {
        observer.observe(document, { subtree: true, childList: true, attributeFilter: ["data-portal-scope", "disabled", "inert"] });
      } else observer.disconnect();
      document.dispatchEvent(new CustomEvent("portal:status", { detail: banner }));
    }

    host.hidden = true;
    update();
    if (host.dataset.preview) return show(JSON.parse(host.dataset.preview));
    try {
      dismissed = localStorage.getItem(base) ?? "";
    } catch { /* Storage is optional. */ }
    follow(show);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
