// A view is all that a link must hold to show the same thing again. This turns it into a URL's fragment, and back.
import { KINDS } from "./symbols.js";

/**
 * @typedef {object} View
 * @property {string} map Empty until one is chosen.
 * @property {number[] | null} camera The middle's x and y, and the zoom; null shows the whole map.
 * @property {number | null} storey The highest floor to show; null shows the top.
 * @property {string[]} layers
 * @property {number[] | null} tile The one that is inspected: x, y and perhaps z.
 * @property {string | null} finding The id of the one that is chosen.
 * @property {string} panel
 * @property {string} scope Where findings are listed.
 * @property {string[]} kinds Those that are listed; none stands for all.
 * @property {string} severity
 * @property {string} standing
 * @property {string} routeMap The map that the route is drawn on.
 * @property {number[] | null} route The x and y of each point that was drawn.
 * @property {number | null} range Of the route; null suits it to the map.
 * @property {number | null} time Along the route, in seconds.
 */

/** Each is named as its kind of finding, and is offered only on a map that has the budget. */
export const BUDGET_OVERLAYS = ["view", "streaming"];
export const OVERLAYS = ["unreachable", "trapped", "occlusion", "reuse", ...BUDGET_OVERLAYS, "grid"];
export const PANELS = ["findings", "maps", "places", "route"];
const LARGEST_COORDINATE = 2 ** 31 - 1;

/** @type {View} */
export const DEFAULT_VIEW = {
    map: "",
    camera: null,
    storey: null,
    layers: ["unreachable", "trapped", "occlusion", "view", "findings", "links", "markers"],
    tile: null,
    finding: null,
    panel: "findings",
    scope: "world",
    kinds: [],
    severity: "",
    standing: "",
    routeMap: "",
    route: null,
    range: null,
    time: null,
};

export const VIEW_KEYS = /** @type {(keyof View)[]} */ (Object.keys(DEFAULT_VIEW));

/**
 * The budgets share their colours, so one takes the other's place.
 * @param {string[]} layers
 * @param {string} budget
 */
export const showingBudget = (layers, budget) =>
    layers.includes(budget) ? layers : [...layers.filter(id => !BUDGET_OVERLAYS.includes(id)), budget];

/** @param {number} value */
export const isCoordinate = value => value >= -LARGEST_COORDINATE - 1 && value <= LARGEST_COORDINATE;

/** @param {View} view */
export function fragmentOf(view) {
    const changed = VIEW_KEYS.filter(key => String(view[key]) !== String(DEFAULT_VIEW[key]));
    // Chat programs end a link at a bracket, and commas read better as they are.
    const encode = (/** @type {unknown} */ value) => encodeURIComponent(String(value))
        .replace(/[!'()*]/g, character => `%${character.charCodeAt(0).toString(16)}`).replaceAll("%2C", ",");
    return "#" + changed.map(key => `${key}=${encode(view[key])}`).join("&");
}

/**
 * A link may be cut short or edited, so whatever makes no sense gets its default.
 * @param {string} fragment
 * @returns {View}
 */
export function viewOf(fragment) {
    const given = new URLSearchParams(fragment.slice(1));

    /** @type {(key: string, fits: (values: number[]) => boolean) => number[] | null} */
    const numbers = (key, fits) => {
        const values = given.get(key)?.split(",").map(parseFloat);
        return values?.every(isCoordinate) && fits(values) ? values : null;
    };
    /** @type {(key: string, known: string[]) => string[] | undefined} */
    const several = (key, known) => given.get(key)?.split(",").filter(word => known.includes(word));
    /** @type {(key: string, known: string[]) => string} */
    const oneOf = (key, known) => known.find(word => word === given.get(key)) ?? known[0];
    const whole = (/** @type {number[]} */ values) => values.every(Number.isInteger);

    return {
        map: given.get("map") ?? "",
        camera: numbers("camera", values => values.length === 3),
        storey: numbers("storey", whole)?.[0] ?? null,
        layers: several("layers", [...OVERLAYS, "findings", "links", "markers"]) ?? DEFAULT_VIEW.layers,
        tile: numbers("tile", values => whole(values) && [2, 3].includes(values.length)),
        finding: given.get("finding"),
        panel: oneOf("panel", PANELS),
        scope: oneOf("scope", ["world", "map", "view"]),
        kinds: several("kinds", Object.keys(KINDS)) ?? [],
        severity: oneOf("severity", ["", "error", "warning"]),
        standing: oneOf("standing", ["", "new,worsened", "unchanged", "waived"]),
        routeMap: given.get("routeMap") ?? "",
        route: numbers("route", values => values.length % 2 === 0),
        range: numbers("range", values => whole(values) && values[0] > 0)?.[0] ?? null,
        time: numbers("time", () => true)?.[0] ?? null,
    };
}
