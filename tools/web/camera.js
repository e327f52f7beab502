// The arithmetic of looking at tiles. At zoom z a tile is 2^z pixels wide; Leaflet's latitude is y.
import { byId } from "./dom.js";

export const MIN_ZOOM = -24;
export const MAX_ZOOM = 6;
export const ZOOM_STEP = 0.25;
export const CLOSE_ZOOM = 4;

/** @type {(tile: number[]) => L.Pair} */
export const middleOf = ([x, y]) => [y + 0.5, x + 0.5];

/** @type {(box: number[]) => [L.Pair, L.Pair]} */
export const cornersOf = ([x0, y0, x1, y1]) => [[y0, x0], [y1 + 1, x1 + 1]];

/** @type {(tile: number[]) => number[]} */
export const boxOf = ([x, y]) => [x, y, x, y];

/** @type {(box: number[], tile: number[]) => boolean} */
export const holds = ([x0, y0, x1, y1], [x, y]) => x >= x0 && x <= x1 && y >= y0 && y <= y1;

/**
 * The camera that shows all of a box.
 * @param {number[]} box
 * @param {number} share Of the screen's width or height, that the box may take.
 * @param {number} closest The highest zoom.
 * @param {number} [covered] Pixels of the width that are of no use.
 */
export function cameraOn([x0, y0, x1, y1], share, closest, covered = 0) {
    const { clientWidth, clientHeight } = byId("map");
    const scale = share * Math.min((clientWidth - covered) / (x1 - x0 + 1), clientHeight / (y1 - y0 + 1));
    const zoom = Math.floor(Math.log2(scale) / ZOOM_STEP) * ZOOM_STEP;
    return [(x0 + x1 + 1) / 2, (y0 + y1 + 1) / 2, Math.max(MIN_ZOOM, Math.min(zoom, closest))];
}

/**
 * The camera that shows all of a map, beside the open legend where there is room.
 * @param {Api.StoredMap | undefined} map
 */
export function cameraOnMap(map) {
    const legend = byId("layers").matches("[open]") ? byId("layers").offsetWidth : 0;
    const covered = legend < byId("map").clientWidth / 3 ? legend : 0;
    const [x, y, zoom] = cameraOn(map?.bounds ?? [0, 0, 0, 0], 0.94, MAX_ZOOM, covered);
    return [x + covered / 2 / 2 ** zoom, y, zoom];
}
