// Between tiles and the source's units and axes, rounded as `--source-units` does.

// These keep a place that is typed on an edge or a floor there, despite rounding.
const EDGE_SLACK = 1e-9;
const FLOOR_SLACK = 0.01;

/** @param {Api.Transform} transform */
export const hasOwnUnits = ({ origin, xAxis, yAxis, zAxis }) =>
    String([origin, xAxis, yAxis, zAxis]) !== "0,0,0,1,0,0,0,1,0,0,0,1";

/**
 * The middle of a tile. Without a floor, only its two ground coordinates.
 * @param {Api.Transform} transform
 * @param {number[]} tile
 * @param {number} [floor]
 */
export function sourceOf({ origin, xAxis, yAxis, zAxis }, [x, y], floor) {
    const place = origin.map((start, axis) =>
        start + (x + 0.5) * xAxis[axis] + (y + 0.5) * yAxis[axis] + (floor ?? 0) * zAxis[axis]);
    return place.filter((_, axis) => floor !== undefined || zAxis[axis] === 0);
}

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/**
 * A place on an edge belongs to the tile on the side of the source's higher coordinates.
 * @param {number[]} axis
 * @param {number[]} offset
 */
function tileAlong(axis, offset) {
    const tiles = dot(offset, axis) / dot(axis, axis);
    return dot(axis, [1, 1, 1]) < 0 ? Math.ceil(tiles - EDGE_SLACK) - 1 : Math.floor(tiles + EDGE_SLACK);
}

/**
 * @param {Api.Transform} transform
 * @param {number[]} place Two ground coordinates, or the source's x, y and z.
 */
export function tileOf({ origin, xAxis, yAxis, zAxis }, place) {
    let taken = 0;
    const offset = origin.map((start, axis) => place.length === 3 || zAxis[axis] === 0 ? place[taken++] - start : 0);
    const floor = Math.ceil(dot(offset, zAxis) / dot(zAxis, zAxis) - FLOOR_SLACK);
    return [tileAlong(xAxis, offset), tileAlong(yAxis, offset), floor].slice(0, place.length);
}
