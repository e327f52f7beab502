// Between tiles and the source's units and axes, by the rules of `--source-units`.

/** @param {Api.Transform} transform */
export const hasOwnUnits = ({ origin, xAxis, yAxis, zAxis }) =>
    String([origin, xAxis, yAxis, zAxis]) !== "0,0,0,1,0,0,0,1,0,0,0,1";

/**
 * The source's two ground axes, and the one that is up.
 * @param {Api.Transform} transform
 */
function axesOf({ xAxis, yAxis }) {
    const up = [2, 1, 0].find(axis => xAxis[axis] === 0 && yAxis[axis] === 0) ?? 2;
    return [...[0, 1, 2].filter(axis => axis !== up), up];
}

/**
 * The middle of a tile. Without a floor, only its two ground coordinates.
 * @param {Api.Transform} transform
 * @param {number[]} tile
 * @param {number} [floor]
 */
export function sourceOf(transform, [x, y], floor) {
    const { origin, xAxis, yAxis, zAxis } = transform;
    const place = origin.map((start, axis) =>
        start + (x + 0.5) * xAxis[axis] + (y + 0.5) * yAxis[axis] + (floor ?? 0) * zAxis[axis]);
    return floor === undefined ? axesOf(transform).slice(0, 2).map(axis => place[axis]) : place;
}

/**
 * Undoes the error of a division, which would move a place on an edge into the wrong tile.
 * @param {number} value
 */
const snapped = value => Math.abs(value - Math.round(value)) < 1e-6 ? Math.round(value) : value;

/**
 * A place on an edge belongs to the tile on the side of the source's higher coordinates.
 * @param {number} along In tiles.
 * @param {number[]} axis
 */
function wholeTile(along, axis) {
    return axis[0] + axis[1] + axis[2] < 0 ? Math.ceil(snapped(along)) - 1 : Math.floor(snapped(along));
}

/**
 * @param {Api.Transform} transform
 * @param {number[]} place Two ground coordinates, or the source's x, y and z.
 */
export function tileOf(transform, place) {
    const { origin, xAxis, yAxis, zAxis } = transform;
    const [a, b, up] = axesOf(transform);
    const [first, second] = place.length === 2 ? place : [place[a], place[b]];
    const [u, v] = [first - origin[a], second - origin[b]];
    const area = xAxis[a] * yAxis[b] - xAxis[b] * yAxis[a];
    const tile = [wholeTile((u * yAxis[b] - v * yAxis[a]) / area, xAxis),
        wholeTile((v * xAxis[a] - u * xAxis[b]) / area, yAxis)];
    return place.length === 2 ? tile : [...tile, Math.ceil(snapped((place[up] - origin[up]) / zAxis[up]))];
}
