// Makes and marks elements. Text only ever enters the page as text.

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children */
function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}

/** @param {string} text @param {() => void} action */
function button(text, action, className = "link") {
  const element = make("button", className, text);
  element.onclick = action;
  return element;
}

/** @template {Element} [Kind=HTMLElement]
 * @param {string} id @param {new () => Kind} [kind] */
function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {Kind} */ (/** @type {Element} */ (element));
}

/** @type {Map<string, (Element | undefined)[]>} */
const marked = new Map();

/** Gives a class to these elements, and takes it from those that had it.
 * @param {string} name @param {(Element | undefined)[]} elements */
function mark(name, elements) {
  for (const element of marked.get(name) ?? []) element?.classList.remove(name);
  for (const element of elements) element?.classList.add(name);
  marked.set(name, elements);
}

/** Scrolls only the box, and not the page around it. @param {Element} box @param {Element} element */
function reveal(box, element) {
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  if (inner.top < outer.top + 20 || inner.bottom > outer.bottom - 20)
    box.scrollTop += inner.top - outer.top - outer.height / 2;
  if (inner.left < outer.left || inner.left > outer.right - 40)
    box.scrollLeft += inner.left - outer.left - outer.width / 2;
}

/** What pointing at an element means: a cell, or a thread by its number.
 * @type {WeakMap<EventTarget, Cell | number>} */
const subjects = new WeakMap();

/** A grid is one stop for the Tab key. The arrow keys move within it, and Enter clicks.
 * @param {HTMLElement} grid @param {HTMLElement[]} items @param {number} columns @param {string} label */
function steerByKeys(grid, items, columns, label) {
  let at = 0;
  const point = () => {
    if (!items[at] || !grid.matches(":focus-visible")) return;
    reveal(grid, items[at]);
    pointAt(subjects.get(items[at]));
  };
  grid.tabIndex = 0;
  grid.setAttribute("role", "application");
  grid.setAttribute("aria-label", `${label}. The arrow keys move, and Enter chooses.`);
  grid.onfocus = point;
  grid.onblur = () => pointAt(undefined);
  grid.onkeydown = (event) => {
    const distance = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Enter: 0,
    }[event.key];
    if (distance === undefined || !grid.matches(":focus-visible")) return;
    event.preventDefault();
    event.stopPropagation();
    if (items[at + distance]) at += distance;
    if (distance === 0) items[at]?.click();
    point();
  };
}
