// A route on the map: its way, its sources with their range, the cells that they have loaded, and what was found.
import { holds, middleOf } from "./camera.js";
import { findingPin, thinned } from "./pins.js";
import { currentMap, state } from "./state.js";

const MOST_PINS = 50;

/** @type {L.PathOptions} */
const WAY = { color: "#fff", weight: 2.5, fill: false, className: "outline", interactive: false };
const DOT = { ...WAY, fill: true, fillOpacity: 1 };
/** @type {L.PathOptions} */
const FOG = { stroke: false, fillColor: "#11151b", fillOpacity: 0.45, interactive: false };
/** @type {L.PathOptions} */
const RESIDENT = { color: "#7ff5df", weight: 1, fill: false, interactive: false };

/** @type {(box: number[]) => L.Pair[]} */
const ringOf = ([x0, y0, x1, y1]) => [[y0, x0], [y0, x1 + 1], [y1 + 1, x1 + 1], [y1 + 1, x0]];

/** @type {(finding: Api.Finding) => number} */
const weightOf = ({ kind, tiles }) => kind === "link" || kind === "marker" ? Number.MAX_SAFE_INTEGER : tiles;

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
    const renderer = L.canvas({ padding: 0.5 });
    const [cells, ways, sources, pins] = [0, 1, 2, 3].map(() => L.layerGroup().addTo(map));
    let fogged = "";
    let pinned = "";

    /**
     * Ground that was never loaded lies under two fogs, and what was unloaded again under one.
     * @param {import("./timeline.js").Moment} moment
     */
    function drawCells(moment) {
        const bounds = currentMap()?.bounds;
        const wanted = `${moment.loads} ${moment.resident}`;
        if (wanted === fogged || !bounds) return;
        fogged = wanted;
        const side = state.world.cellSide;
        const ringOfCell = (/** @type {{cell: number[]}} */ { cell: [x, y] }) =>
            ringOf([x * side, y * side, (x + 1) * side - 1, (y + 1) * side - 1]
                .map((value, index) => Math.max(bounds[index % 2], Math.min(value, bounds[2 + index % 2]))));
        const loaded = [...moment.cells.values()].filter(cell => cell.map === state.map);
        const resident = loaded.filter(cell => cell.resident).map(ringOfCell);
        cells.clearLayers();
        for (const holes of [loaded.map(ringOfCell), resident]) {
            L.polygon([ringOf(bounds), ...holes], { ...FOG, renderer }).addTo(cells);
        }
        L.polygon(resident, { ...RESIDENT, renderer }).addTo(cells);
    }

    /** @param {Api.Finding[]} findings */
    function drawPins(findings) {
        const { visible } = state;
        const wanted = `${findings.length} ${visible}`;
        if (wanted === pinned || !visible) return;
        pinned = wanted;
        pins.clearLayers();
        const inView = findings.filter(finding => finding.map === state.map && holds(visible, finding.at));
        const largest = inView.sort((a, b) => weightOf(b) - weightOf(a)).slice(0, MOST_PINS);
        for (const finding of thinned(largest, map.getZoom())) findingPin(finding).addTo(pins);
    }

    return {
        /**
         * Starts afresh, with only the ways.
         * @param {Api.Waypoint[][]} tracks
         */
        drawTracks(tracks) {
            for (const group of [cells, ways, sources, pins]) group.clearLayers();
            fogged = pinned = "";
            for (const stretch of tracks.flatMap(stretchesOf)) {
                L.polyline(stretch.map(middleOf), WAY).addTo(ways);
                for (const end of [stretch[0], stretch[stretch.length - 1]]) {
                    L.circleMarker(middleOf(end), { ...DOT, radius: 3 }).addTo(ways);
                }
            }
        },

        /** @param {import("./timeline.js").Moment} moment */
        drawMoment(moment) {
            drawCells(moment);
            drawPins(moment.findings);
            sources.clearLayers();
            for (const { position, range } of moment.sources.filter(source => source.map === state.map)) {
                L.circle(middleOf(position), { ...WAY, radius: range, weight: 1.5, dashArray: "4 5" }).addTo(sources);
                L.circleMarker(middleOf(position), { ...DOT, radius: 7, fillColor: "#0b63b6" }).addTo(sources);
            }
        },
    };
}
