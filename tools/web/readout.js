// The scale, and the tile under the pointer.
import { byId } from "./dom.js";
import { currentMap, state, watch } from "./state.js";
import { hasOwnUnits, sourceOf } from "./units.js";
import * as words from "./words.js";

const LONGEST_SCALE_PIXELS = 170;

/** @param {number} zoom */
function drawScale(zoom) {
    const most = LONGEST_SCALE_PIXELS / 2 ** zoom;
    const power = 10 ** Math.floor(Math.log10(most));
    const tiles = power * ([5, 2].find(step => step * power <= most) ?? 1);
    byId("scale").textContent = words.counted(tiles, "tile");
    byId("scale").style.width = `${tiles * 2 ** zoom}px`;
}

/** @param {L.Map} map */
export function startReadout(map) {
    const pointer = byId("pointer");
    watch(["zoom"], () => drawScale(state.zoom));
    map.on("mouseout", () => pointer.replaceChildren());
    map.on("mousemove", ({ latlng }) => {
        const tile = [Math.floor(latlng.lng), Math.floor(latlng.lat)];
        const transform = currentMap()?.transform;
        const source = transform && hasOwnUnits(transform) ? ` · source ${words.point(sourceOf(transform, tile))}` : "";
        pointer.textContent = words.point(tile) + source;
    });
}
