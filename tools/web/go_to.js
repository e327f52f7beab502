// The box that takes a coordinate.
import { holds } from "./camera.js";
import { byId, toast, typed } from "./dom.js";
import { showTile } from "./navigate.js";
import { currentMap, state, watch } from "./state.js";
import { hasOwnUnits, tileOf } from "./units.js";
import { isCoordinate } from "./view.js";
import * as words from "./words.js";

/**
 * Reads "3,-7" and what engines copy, such as "(X=3.5 Y=-7 Z=2)" and "Vector3(3.5, -7, 2)".
 * @param {string} text
 */
function numbersIn(text) {
    const bare = text.replace(/^\s*\w+\s*\(|\b[xyz]\s*[=:]|[()[\]{}]/gi, " ").replaceAll("−", "-");
    return bare.split(/[\s,;]+/).filter(Boolean).map(Number);
}

/**
 * @param {string} text
 * @param {boolean} inSourceUnits
 */
function goTo(text, inSourceUnits) {
    const map = currentMap();
    const place = numbersIn(text);
    if (![2, 3].includes(place.length) || !place.every(Number.isFinite)) {
        toast("Give a place as x, y or as x, y, z.");
    } else if (map?.bounds) {
        const tile = inSourceUnits ? tileOf(map.transform, place) : place.map(Math.floor);
        const [x0, y0, x1, y1] = map.bounds;
        if (holds(map.bounds, tile) && tile.every(isCoordinate)) showTile(state.map, tile);
        else toast(`Tile ${words.point(tile)} is outside this map, which goes from ${x0}, ${y0} to ${x1}, ${y1}.`);
    }
}

export function startGoTo() {
    const place = typed("go-to-place", HTMLInputElement);
    const units = typed("go-to-units", HTMLSelectElement);
    watch(["map", "world"], () => {
        const map = currentMap();
        units.hidden = !map || !hasOwnUnits(map.transform);
    });
    byId("go-to").addEventListener("submit", event => {
        event.preventDefault();
        goTo(place.value, !units.hidden && units.value === "source");
    });
}
