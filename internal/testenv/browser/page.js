// What the browser package runs inside a page; see await.go. A function throws
// to say why it cannot succeed yet, and is then called again. None may rely on
// timers or event listeners, which do not run when JavaScript is off.

function require(condition, obstacle) {
  if (!condition) throw new Error(obstacle);
}

function squeeze(text) {
  return text.replace(/\s+/g, " ").trim();
}

function isVisible(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

function find(selector) {
  const element = document.querySelector(selector);
  require(element, "no element matches");
  return element;
}

function findUsable(selector) {
  find(selector);
  const element = [...document.querySelectorAll(selector)].find(isVisible);
  require(element, "the element is hidden");
  require(!element.matches(":disabled"), "the element is disabled");
  return element;
}

function labelOf(element) {
  return squeeze(element.innerText || element.ariaLabel || element.value || "");
}

function findByLabel(candidates, label) {
  const exact = candidates.filter((element) => labelOf(element) === label);
  const matches = exact.length > 0 ? exact : candidates.filter((element) => labelOf(element).includes(label));
  require(matches.length === 1, `${matches.length} of ${JSON.stringify(candidates.map(labelOf))} match`);
  require(!matches[0].matches(":disabled"), "the element is disabled");
  return matches[0];
}

function centreOf(element) {
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  // The first box, since the middle of a link that wraps can lie outside it.
  const [box] = element.getClientRects();
  const x = box.left + box.width / 2;
  const y = box.top + box.height / 2;
  const top = document.elementFromPoint(x, y);
  require(
    element.contains(top) || top?.closest("label")?.control === element,
    `the element is covered by ${top?.cloneNode().outerHTML}`,
  );
  return { x, y };
}

function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

function loaded() {
  require(document.readyState === "complete", "the page is still loading");
}

function locate(selector) {
  return centreOf(findUsable(selector));
}

function locateByLabel(selector, label) {
  return centreOf(findByLabel([...document.querySelectorAll(selector)].filter(isVisible), label));
}

function fill(selector, text) {
  const field = findUsable(selector);
  require(!field.readOnly, "the field is read-only");
  field.focus();
  if (["date", "time", "datetime-local"].includes(field.type)) {
    // What these accept from a keyboard depends on the locale.
    field.value = text;
    require(field.value === text, `a ${field.type} field does not take that value`);
    announceChange(field);
    return;
  }
  // Unlike setting the value, this obeys maxlength and fires trusted events.
  field.select();
  document.execCommand(text === "" ? "delete" : "insertText", false, text);
}

function select(selector, choice) {
  const list = findUsable(selector);
  const options = [...list.options];
  const option = options.find(({ value }) => value === choice) ?? findByLabel(options, choice);
  option.selected = true;
  announceChange(list);
}

function setChecked(selector, checked) {
  const input = findUsable(selector);
  if (input.checked !== checked) input.click();
  require(input.checked === checked, "a click does not change it");
}

function expectText(text, wanted) {
  const found = squeeze(document.body.innerText).includes(squeeze(text));
  require(found === wanted, found ? "it is still there" : "it is not there");
}

function text(selector) {
  const element = find(selector);
  return (element.innerText ?? element.textContent).trim();
}

function value(selector) {
  return find(selector).value;
}

function attribute(selector, name) {
  const element = find(selector);
  require(element.hasAttribute(name), "the element has no such attribute");
  return element.getAttribute(name);
}

function count(selector) {
  return document.querySelectorAll(selector).length;
}

function html() {
  return document.documentElement.outerHTML;
}

function url() {
  return location.href;
}

function finishAnimations() {
  for (const animation of document.getAnimations()) {
    if (Number.isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
  }
}
