// A route on the map: its way, its sources with their range, the cells that they have loaded, and what was found.
import { cornersOf, holds, middleOf } from "./camera.js";
import { findingPin, thinned } from "./pins.js";
import { state } from "./state.js";

const MOST_PINS = 100;

/** @type {L.PathOptions} */
const WAY = { color: "#fff", weight: 2.5, fill: false, className: "outline", interactive: false };
const DOT = { ...WAY, fill: true, fillOpacity: 1 };
/** @type {L.PathOptions} */
const RESIDENT = { color: "#5fd4b1", weight: 1.5, opacity: 1, fillOpacity: 0.3, interactive: false };
/** @type {L.PathOptions} */
const UNLOADED = { color: "#5fd4b1", weight: 1, opacity: 0.45, fillOpacity: 0.05, interactive: false };

/**
 * The stretches of a track on the map that is shown. A teleport starts a new one.
 * @param {Api.Waypoint[]} track
 */
function stretchesOf(track) {
    /** @type {number[][][]} */
    const stretches = [];
    track.forEach(({ map, time, position }, index) => {
        if (map !== state.map) return;
        if (track[index - 1]?.map !== map || track[index - 1].time === time) stretches.push([]);
        stretches[stretches.length - 1].push(position);
    });
    return stretches;
}

/** @param {L.Map} map */
export function routeLayer(map) {
    const renderer = L.canvas();
    const [cells, ways, sources, pins] = [0, 1, 2, 3].map(() => L.layerGroup().addTo(map));
    /** @type {Map<string, {square: L.Path, resident: boolean}>} */
    const squares = new Map();
    let pinned = "";

    /** @param {import("./timeline.js").Moment["cells"]} loaded */
    function drawCells(loaded) {
        const side = state.world.cellSide;
        for (const [key, { square }] of squares) {
            if (loaded.has(key)) continue;
            cells.removeLayer(square);
            squares.delete(key);
        }
        for (const [key, { map: id, cell: [x, y], resident }] of loaded) {
            const drawn = squares.get(key);
            if (id !== state.map || drawn?.resident === resident) continue;
            const box = [x * side, y * side, (x + 1) * side - 1, (y + 1) * side - 1];
            const square = drawn?.square ?? L.rectangle(cornersOf(box), { renderer, interactive: false }).addTo(cells);
            squares.set(key, { square: square.setStyle(resident ? RESIDENT : UNLOADED), resident });
        }
    }

    /** @param {Api.Finding[]} findings */
    function drawPins(findings) {
        const { visible } = state;
        const wanted = `${findings.length} ${visible}`;
        if (wanted === pinned || !visible) return;
        pinned = wanted;
        pins.clearLayers();
        const inView = findings.filter(finding => finding.map === state.map && holds(visible, finding.at));
        for (const finding of thinned(inView.slice(-MOST_PINS), map.getZoom())) findingPin(finding).addTo(pins);
    }

    return {
        /**
         * Starts afresh, with only the ways.
         * @param {Api.Waypoint[][]} tracks
         */
        drawTracks(tracks) {
            for (const group of [cells, ways, sources, pins]) group.clearLayers();
            squares.clear();
            pinned = "";
            for (const stretch of tracks.flatMap(stretchesOf)) {
                L.polyline(stretch.map(middleOf), WAY).addTo(ways);
                for (const end of [stretch[0], stretch[stretch.length - 1]]) {
                    L.circleMarker(middleOf(end), { ...DOT, radius: 3 }).addTo(ways);
                }
            }
        },

        /** @param {import("./timeline.js").Moment} moment */
        drawMoment(moment) {
            drawCells(moment.cells);
            drawPins(moment.findings);
            sources.clearLayers();
            for (const { position, range } of moment.sources.filter(source => source.map === state.map)) {
                L.circle(middleOf(position), { ...WAY, radius: range, weight: 1.5, dashArray: "4 5" }).addTo(sources);
                L.circleMarker(middleOf(position), { ...DOT, radius: 7, fillColor: "#0b63b6" }).addTo(sources);
            }
        },
    };
}
