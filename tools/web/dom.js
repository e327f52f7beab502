// Finding and building elements. A string always becomes text, never markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`The page lacks #${id}`);
    return found;
}

/** @param {string} id */
export const byId = id => typed(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    for (const child of children) {
        if (child) made.append(child);
    }
    return made;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(className, action, ...children) {
    const made = element("button", className, ...children);
    made.type = "button";
    made.addEventListener("click", action);
    return made;
}

/**
 * Replaces an element's children. The keyboard's focus stays on the control at the same position.
 * @param {HTMLElement} parent
 * @param {Node[]} children
 */
export function refill(parent, children) {
    const controls = () => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("button, input")]);
    const focused = controls().findIndex(control => control === document.activeElement);
    parent.replaceChildren(...children);
    controls()[focused]?.focus({ preventScroll: true });
}

/**
 * Marks the entry of a list that has this key.
 * @param {HTMLElement} list
 * @param {string | null} key
 */
export function markCurrent(list, key) {
    for (const entry of list.querySelectorAll(".entry")) {
        entry.setAttribute("aria-current", String(key !== null && entry.getAttribute("data-key") === key));
    }
}

let toastTimer = 0;

/**
 * Shows a message over the map, for long enough to read it.
 * @param {string} message
 */
export function toast(message) {
    const box = byId("toast");
    box.hidden = false;
    box.textContent = message;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => { box.hidden = true; }, 3000 + 50 * message.length);
}
