// Markers and the ends of links, as one kind of thing.
import { ask } from "./api.js";
import { holds } from "./camera.js";
import { PLACES } from "./symbols.js";
import * as words from "./words.js";

/**
 * @typedef {object} Place
 * @property {string} name
 * @property {string} note
 * @property {import("./symbols.js").Look} look
 * @property {number[]} at
 * @property {{map: string, at: number[]} | null} otherEnd Of a link.
 */

const MOST_PLACES = 1000;

/** @type {(marker: Api.Marker) => Place} */
function placeOfMarker({ id, kind, at }) {
    const look = kind === "entrance" || kind === "exit" ? PLACES[kind] : PLACES.marker;
    const note = `${words.name(kind)} at ${words.point(at.slice(0, 2))}`;
    return { name: words.name(id), note, look, at, otherEnd: null };
}

/** @type {(link: Api.Link, map: string) => Place[]} */
function endsOnMap(link, map) {
    const ends = [{ map: link.map, at: link.at }, { map: link.toMap, at: link.to }];
    return ends.flatMap((end, index) => {
        const otherEnd = ends[1 - index];
        const leaves = index === 0 || link.twoWay;
        const way = link.twoWay ? "to and from" : leaves ? "to" : "from";
        const where = otherEnd.map === map ? "" : ` in ${words.name(otherEnd.map)}`;
        const note = `${words.point(end.at.slice(0, 2))} ${way} ${words.point(otherEnd.at.slice(0, 2))}${where}`;
        const look = leaves ? PLACES.link : PLACES.landing;
        return end.map === map ? [{ name: words.name(link.id), note, look, at: end.at, otherEnd }] : [];
    });
}

/**
 * Entrances and exits come first, and landings last.
 * @param {string} map
 * @param {number[] | null} box
 */
export async function loadPlaces(map, box) {
    const { markers, links, truncated } = await ask("places", { map, box, limit: MOST_PLACES });
    const order = [PLACES.entrance, PLACES.exit, PLACES.link, PLACES.marker, PLACES.landing];
    const ends = links.flatMap(link => endsOnMap(link, map)).filter(end => !box || holds(box, end.at));
    const places = [...markers.map(placeOfMarker), ...ends];
    return { places: places.sort((a, b) => order.indexOf(a.look) - order.indexOf(b.look)), truncated };
}
