// Jumps to maps, tiles and findings.
import { rememberView } from "./address.js";
import { ask, latestOnly } from "./api.js";
import { boxOf, cameraOn, cameraOnMap, CLOSE_ZOOM } from "./camera.js";
import { toast } from "./dom.js";
import { currentMap, mapNamed, state, update } from "./state.js";
import { BUDGET_OVERLAYS, showingBudget } from "./view.js";
import * as words from "./words.js";

const settleStorey = latestOnly(toast);

/** Near enough to tell tiles apart, and nearer on a map that is small. */
const closeZoom = () => Math.max(CLOSE_ZOOM, Math.floor(cameraOnMap(currentMap())[2]));

/** @type {(finding: Api.Finding | null) => string[]} */
const layersFor = finding =>
    finding && BUDGET_OVERLAYS.includes(finding.kind) ? showingBudget(state.layers, finding.kind) : state.layers;

/** @param {string} map */
export function showMap(map) {
    if (map !== state.map) rememberView();
    update({ map, camera: null, storey: null, tile: null, finding: null });
}

/**
 * The storey to choose so that a floor shows: halfway to the surface above it, which leaves its stairs in view.
 * @param {Api.Surface[]} surfaces
 * @param {number} floor
 */
export function storeyShowing(surfaces, floor) {
    const above = surfaces.find(surface => surface.floor > floor);
    return above && above !== surfaces[0] ? Math.floor((floor + above.floor - 1) / 2) : null;
}

/**
 * @param {string} map
 * @param {number[]} tile
 */
function uncover(map, tile) {
    if (tile.length < 3 || !mapNamed(map)?.results) return;
    settleStorey(ask("query", { map, at: tile.slice(0, 2), limit: 1, brief: true }), ({ surfaces = [] }) => {
        if (state.tile === tile) update({ storey: storeyShowing(surfaces, tile[2]) });
    });
}

/**
 * @param {string} map
 * @param {number[]} tile
 * @param {Api.Finding | null} chosen
 * @param {() => number[]} camera Is asked once the inspector has taken its room.
 */
function jump(map, tile, chosen, camera) {
    if (!mapNamed(map)) {
        toast(`The world has no map "${words.name(map)}".`);
        return;
    }
    rememberView();
    update({ map, tile, chosen, finding: chosen?.id ?? null, layers: layersFor(chosen),
        storey: map === state.map ? state.storey : null });
    update({ camera: camera() });
    uncover(map, tile);
}

/**
 * @param {string} map
 * @param {number[]} tile
 */
export function showTile(map, tile) {
    jump(map, tile, null, () => cameraOn(boxOf(tile), 1, closeZoom()));
}

/** @param {Api.Finding} finding */
export function showFinding(finding) {
    jump(finding.map, finding.at, finding, () => cameraOn(finding.bounds, 0.7, closeZoom()));
}

/**
 * Inspects a tile that is in view already.
 * @param {number[]} tile
 * @param {Api.Finding | null} [chosen]
 */
export function pickTile(tile, chosen = null) {
    update({ tile, chosen, finding: chosen?.id ?? null, layers: layersFor(chosen) });
    uncover(state.map, tile);
}
