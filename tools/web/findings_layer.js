// Pins for the worst findings in view, and outlines round what is chosen.
import { ask, latestOnly } from "./api.js";
import { boxOf, cornersOf, middleOf } from "./camera.js";
import { toast } from "./dom.js";
import { findingFilters } from "./findings_panel.js";
import { findingPin, thinned } from "./pins.js";
import { currentMap, state, watch } from "./state.js";

const MOST_PINS = 50;

/** @param {L.Map} map */
function showPins(map) {
    const group = L.layerGroup().addTo(map);
    const load = latestOnly(toast);
    watch(["map"], () => group.clearLayers());
    watch(["map", "visible", "status", "layers", "kinds", "severity", "standing", "replaying"], () => {
        const wanted = state.layers.includes("findings") && !state.replaying && currentMap()?.results;
        const parameters = { map: state.map, box: state.visible, limit: MOST_PINS, brief: true, ...findingFilters() };
        load(wanted ? ask("query", parameters) : null, answer => {
            group.clearLayers();
            for (const finding of thinned(answer?.findings ?? [], map.getZoom())) findingPin(finding).addTo(group);
        });
    });
}

/** @param {L.Map} map */
function showOutlines(map) {
    const group = L.layerGroup().addTo(map);
    /** @type {L.PathOptions} */
    const line = { color: "#fff", weight: 2, fill: false, className: "outline", interactive: false };
    watch(["map", "tile", "chosen", "finding", "visible"], () => {
        const { tile, chosen } = state;
        group.clearLayers();
        if (chosen?.id === state.finding && chosen?.map === state.map) {
            L.rectangle(cornersOf(chosen.bounds), { ...line, weight: 1.5, dashArray: "6 5" }).addTo(group);
        }
        if (!tile) return;
        if (map.getZoom() >= 3) L.rectangle(cornersOf(boxOf(tile)), line).addTo(group);
        else L.circleMarker(middleOf(tile), { ...line, radius: 6 }).addTo(group);
    });
}

/** @param {L.Map} map */
export function startFindingsLayer(map) {
    showPins(map);
    showOutlines(map);
}
