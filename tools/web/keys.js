// Keyboard shortcuts. Leaflet has those that pan and zoom.
import { byId } from "./dom.js";
import { state, update } from "./state.js";

/** @param {number} step */
function stepFinding(step) {
    const entries = [...byId("findings-list").querySelectorAll("button")];
    const current = entries.findIndex(entry => entry.dataset.key === state.finding);
    const next = entries[Math.max(current + step, 0)];
    update({ panel: "findings" });
    next?.focus();
    next?.click();
}

/** @param {number} step */
function stepInList(step) {
    const row = document.activeElement?.closest(".list > li");
    const next = step > 0 ? row?.nextElementSibling : row?.previousElementSibling;
    next?.querySelector("button")?.focus();
}

/** @type {Map<string, () => void>} */
const SHORTCUTS = new Map([
    ["n", () => stepFinding(1)],
    ["p", () => stepFinding(-1)],
    ["m", () => byId("map-name").click()],
    ["g", () => byId("go-to-place").focus()],
    ["v", () => byId("map").focus()],
    ["0", () => byId("fit").click()],
    ["Escape", () => state.drawing ? update({ drawing: false }) : byId("inspector-close").click()],
]);

/** @param {KeyboardEvent} event */
function actionFor({ key, target, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey || !(target instanceof HTMLElement)) return undefined;
    if (target.matches("select, input:not([type=checkbox], [type=range])")) {
        return key === "Escape" ? () => byId("map").focus() : undefined;
    }
    if (target.closest(".list") && (key === "ArrowDown" || key === "ArrowUp")) {
        return () => stepInList(key === "ArrowDown" ? 1 : -1);
    }
    return SHORTCUTS.get(key);
}

export function startKeys() {
    // Capturing, since Leaflet stops the keys that it knows.
    document.addEventListener("keydown", event => {
        const action = actionFor(event);
        if (!action) return;
        event.preventDefault();
        action();
    }, { capture: true });
}
