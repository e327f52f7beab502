// Markers and links on the map.
import { latestOnly } from "./api.js";
import { middleOf } from "./camera.js";
import { toast } from "./dom.js";
import { pickTile } from "./navigate.js";
import { pin, thinned } from "./pins.js";
import { loadPlaces } from "./places.js";
import { currentMap, state, watch } from "./state.js";
import { PLACES } from "./symbols.js";

// Among more places than this, the lesser ones shrink to dots.
const CROWD = 50;

/** @type {L.PathOptions} */
const LINK_LINE = { color: PLACES.link.color, weight: 2, dashArray: "2 6", className: "outline", interactive: false };

/** @param {L.Map} map */
export function startPlacesLayer(map) {
    const pins = L.layerGroup().addTo(map);
    const lines = L.layerGroup().addTo(map);
    const load = latestOnly(toast);
    /** @type {import("./places.js").Place[]} */
    let places = [];

    function drawPins() {
        const wanted = places.filter(place => state.layers.includes(place.otherEnd ? "links" : "markers"));
        pins.clearLayers();
        const crowded = wanted.length > CROWD;
        for (const { at, look, name, note } of thinned(wanted, map.getZoom(), "flat")) {
            const minor = crowded && (look === PLACES.marker || look === PLACES.landing);
            pin(at, look, `${name}: ${note}`, minor ? "dot" : "flat").on("click", () => pickTile(at)).addTo(pins);
        }
    }

    function drawLinksOfTile() {
        lines.clearLayers();
        for (const { at, otherEnd } of places) {
            if (otherEnd?.map !== state.map || at[0] !== state.tile?.[0] || at[1] !== state.tile?.[1]) continue;
            L.polyline([middleOf(at), middleOf(otherEnd.at)], LINK_LINE).addTo(lines);
        }
    }

    /** @param {typeof places} loaded */
    function show(loaded) {
        places = loaded;
        drawPins();
        drawLinksOfTile();
    }

    watch(["map"], () => show([]));
    watch(["map", "visible", "status"],
        () => load(currentMap() && loadPlaces(state.map, state.visible), answer => show(answer?.places ?? [])));
    watch(["layers"], drawPins);
    watch(["tile"], drawLinksOfTile);
}
