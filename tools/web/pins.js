// Badges on the map.
import { middleOf } from "./camera.js";
import { element } from "./dom.js";
import { pickTile } from "./navigate.js";
import { badge, lookOfKind } from "./symbols.js";
import * as words from "./words.js";

/** A raised pin stands above its tile, and the others on it. */
const PIXELS = { raised: 20, flat: 15, dot: 6 };
const STALK_PIXELS = 9;

/**
 * Keeps the first of the items that would cover each other.
 * @template {{at: number[]}} T
 * @param {T[]} items
 * @param {number} zoom
 * @param {keyof typeof PIXELS} [shape]
 */
export function thinned(items, zoom, shape = "raised") {
    const gap = PIXELS[shape] / 2 ** zoom;
    /** @type {T[]} */
    const kept = [];
    for (const item of items) {
        const [x, y] = item.at;
        if (kept.every(({ at }) => Math.abs(at[0] - x) >= gap || Math.abs(at[1] - y) >= gap)) kept.push(item);
    }
    return kept;
}

/**
 * @param {number[]} at
 * @param {import("./symbols.js").Look} look
 * @param {string} tip
 * @param {keyof typeof PIXELS} shape
 */
export function pin(at, look, tip, shape) {
    const side = PIXELS[shape];
    const raised = shape === "raised";
    const above = raised ? side + STALK_PIXELS : side / 2;
    const icon = L.divIcon({
        html: badge(look),
        className: `pin ${shape}`,
        iconSize: [side, side],
        iconAnchor: [side / 2, above],
    });
    return L.marker(middleOf(at), { icon, keyboard: false, zIndexOffset: raised ? 1000 : 0 })
        .bindTooltip(element("span", "", tip), { direction: "top", offset: [0, -above] });
}

/** @param {Api.Finding} finding */
export function findingPin(finding) {
    return pin(finding.at, lookOfKind(finding.kind), words.name(finding.message), "raised")
        .on("click", () => pickTile(finding.at, finding));
}
