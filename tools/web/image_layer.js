// The server's pictures of the map.
import { urlOf } from "./api.js";
import { cornersOf, MAX_ZOOM, MIN_ZOOM } from "./camera.js";
import { toast } from "./dom.js";
import { currentMap, state, watch } from "./state.js";
import { BUDGET_OVERLAYS, OVERLAYS } from "./view.js";

/** @param {L.Map} map */
export function startImageLayer(map) {
    /** @type {L.Layer[]} */
    const layers = [];
    let shownMap = "";
    let shownSettings = "";

    /** @param {number} kept How many of the newest stay. */
    const dropOld = kept => layers.splice(0, layers.length - kept).forEach(layer => layer.remove());

    watch(["map", "status", "storey", "layers", "detail"], () => {
        const offered = state.detail?.id === state.map ? state.detail.overlays.map(({ id }) => id) : [];
        const overlays = OVERLAYS.filter(id =>
            state.layers.includes(id) && (!BUDGET_OVERLAYS.includes(id) || offered.includes(id)));
        const url = urlOf("image", { map: state.map, z: state.storey, overlays, revision: state.status.revision });
        // A heat map needs a scan.
        const minZoom = currentMap()?.results ? MIN_ZOOM : (state.detail?.heatZoom ?? MAX_ZOOM) + 1;
        if (url + minZoom === shownSettings) return;
        // The last whole picture of the same map stays until the new one is in, so that nothing flashes.
        layers.splice(state.map === shownMap ? 1 : 0).forEach(layer => layer.remove());
        shownMap = state.map;
        shownSettings = url + minZoom;
        const bounds = currentMap()?.bounds;
        if (!bounds) {
            dropOld(0);
            return;
        }
        const layer = L.tileLayer(`${url}&zoom={z}&x={x}&y={y}`,
            { bounds: cornersOf(bounds), minZoom, maxZoom: MAX_ZOOM, updateWhenZooming: false });
        layer.on("load", () => layers.at(-1) === layer && dropOld(1));
        layer.on("tileerror", () => toast("Part of the map could not be drawn."));
        layers.push(layer);
        layer.addTo(map);
    });
}
