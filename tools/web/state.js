// What the parts of the page share. Each part changes it with `update`, and redraws itself from `watch`.
import { DEFAULT_VIEW } from "./view.js";

/**
 * @typedef {object} Loaded
 * @property {Api.Status} status
 * @property {Api.World} world Of the same revision as the status.
 * @property {Api.MapDetail | null} detail Of the map that is shown.
 * @property {number[] | null} visible The box of tiles on the screen.
 * @property {number} zoom That of the screen, even where the view has no camera.
 * @property {Api.Finding | null} chosen The finding that the view names, once it is known.
 * @property {boolean} drawing A click adds to the route.
 * @property {boolean} replaying A route's findings are shown in place of the scan's.
 * @typedef {import("./view.js").View & Loaded} State
 */

/** @type {Readonly<State>} */
export const state = {
    ...DEFAULT_VIEW,
    status: { revision: "", scan: 0, scanned: false, stale: false, name: "", hasRoute: false, hasBaseline: false },
    world: { cellSide: 0, findingCounts: null, startsFromLargest: false, maps: [] },
    detail: null,
    visible: null,
    zoom: 0,
    chosen: null,
    drawing: false,
    replaying: false,
};

/** @type {{keys: (keyof State)[], listener: () => void}[]} */
const watchers = [];
/** @type {Set<() => void>} */
const due = new Set();
let notifying = false;

/** @type {(a: unknown, b: unknown) => boolean} */
const same = (a, b) => a === b || (Array.isArray(a) && Array.isArray(b) && String(a) === String(b));

/**
 * A listener may update too: it finishes before the next one starts.
 * @param {Partial<State>} changes
 */
export function update(changes) {
    const given = /** @type {(keyof State)[]} */ (Object.keys(changes));
    const changed = given.filter(key => !same(state[key], changes[key]));
    Object.assign(state, changes);
    for (const { keys, listener } of watchers) {
        if (keys.some(key => changed.includes(key))) due.add(listener);
    }
    if (notifying) return;
    notifying = true;
    try {
        for (const listener of due) {
            due.delete(listener);
            listener();
        }
    } finally {
        notifying = false;
    }
}

/**
 * Calls the listener now, and whenever one of the keys changes.
 * @param {(keyof State)[]} keys
 * @param {() => void} listener
 */
export function watch(keys, listener) {
    watchers.push({ keys, listener });
    listener();
}

/** @param {string} id */
export const mapNamed = id => state.world.maps.find(map => map.id === id);

export const currentMap = () => mapNamed(state.map);

/**
 * The list with the word added or taken out.
 * @param {string[]} words
 * @param {string} word
 */
export const toggled = (words, word) => words.includes(word) ? words.filter(other => other !== word) : [...words, word];
