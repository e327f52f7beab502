// Pins for the worst findings in view, and outlines round what is chosen.
import { ask, latestOnly } from "./api.js";
import { boxOf, cornersOf, middleOf } from "./camera.js";
import { toast } from "./dom.js";
import { findingFilters } from "./findings_panel.js";
import { findingPin, thinned } from "./pins.js";
import { currentMap, state, watch } from "./state.js";

const MOST_PINS = 50;
const ARROW_PIXELS = 56;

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

/**
 * @param {number[]} tile
 * @param {number} heading Degrees clockwise from north.
 * @param {number} length In tiles.
 */
function arrowFrom([x, y], heading, length) {
    return [[0, 0], [0, 1], [-10, 0.8], [0, 1], [10, 0.8]].map(([turn, share]) => {
        const angle = (heading + turn) * Math.PI / 180;
        return middleOf([x + Math.sin(angle) * length * share, y - Math.cos(angle) * length * share]);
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
        if (chosen?.id === state.finding && chosen?.map === state.map && chosen.overrun?.heading !== undefined) {
            L.polyline(arrowFrom(chosen.at, chosen.overrun.heading, ARROW_PIXELS / 2 ** map.getZoom()),
                { ...line, weight: 3, className: "outline heading-arrow" }).addTo(group);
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
