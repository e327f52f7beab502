// Chooses a route, by drawing or from a file, and has the server stream along it.
import { ask, latestOnly } from "./api.js";
import { byId, typed } from "./dom.js";
import { routePlayer } from "./route_player.js";
import { currentMap, mapNamed, state, update, watch } from "./state.js";
import { timelineOf } from "./timeline.js";
import * as words from "./words.js";

const DRAWN_SECONDS = 10;
const LARGEST_FILE_BYTES = 64 * 1024;

/** @typedef {{name: string, map: string, body: Blob | null}} RouteFile Without a body, it is the server's. */

/** The view's range, or one that suits the size of the map. */
function range() {
    const [x0, y0, x1, y1] = (mapNamed(state.routeMap) ?? currentMap())?.bounds ?? [0, 0, 0, 0];
    return state.range ?? Math.max(4, Math.min(2 ** Math.round(Math.log2(Math.max(x1 - x0, y1 - y0) / 12)), 1024));
}

/**
 * The drawn points, passed at an even pace.
 * @returns {Api.Waypoint[]}
 */
function drawnTrack() {
    const flat = state.route ?? [];
    const points = flat.flatMap((x, index) => index % 2 === 0 ? [[x, flat[index + 1]]] : []);
    let length = 0;
    const distances = points.map(([x, y], index) => {
        const [lastX, lastY] = points[Math.max(index - 1, 0)];
        return length += Math.hypot(x - lastX, y - lastY);
    });
    return points.map((position, index) => ({
        time: DRAWN_SECONDS * (distances[index] / (length || 1)),
        source: "",
        map: state.routeMap,
        position,
        range: range(),
    }));
}

/** @param {RouteFile | null} file */
function stream(file) {
    const parameters = { map: file?.map ?? state.routeMap, range: range() };
    const rows = drawnTrack().map(({ time, position }) => `${time.toFixed(3)},${position}\n`);
    const body = file ? file.body : rows.join("");
    return ask("route", parameters, body === null ? {} : { method: "POST", body });
}

/** @param {RouteFile | null} file */
function describe(file) {
    if (state.drawing) return "Click the map to add points, then press Play.";
    if (file) return words.name(file.name);
    if (state.route) return `${words.counted(state.route.length / 2, "point")} on ${words.name(state.routeMap)}`;
    return "Draw a way across the map, or open a CSV file of time, x and y, to watch cells load and findings appear.";
}

/** @param {L.Map} map */
export function startRoutePanel(map) {
    const player = routePlayer(map);
    const play = typed("route-play", HTMLButtonElement);
    const chooser = typed("route-file", HTMLInputElement);
    const rangeBox = typed("route-range", HTMLInputElement);
    const say = (/** @type {string} */ text) => byId("route-note").replaceChildren(text);
    const load = latestOnly(say);
    /** @type {RouteFile | null} */
    let file = null;

    /** @param {boolean} thenPlay */
    function fetchTimeline(thenPlay) {
        say("Streaming…");
        load(stream(file), route => {
            player.show(timelineOf(route));
            say(describe(file) + (route.truncated ? ". It is cut short; worldscan stream plays all of it." : ""));
            if (thenPlay) player.play();
        });
    }

    /** Forgets what was played. A view with a time, as from a link, is streamed again at once. */
    function reset() {
        if (state.route) file = null;
        load(null, () => {});
        player.show(null, [drawnTrack()]);
        play.disabled = !file && !state.route;
        say(describe(file));
        if (state.time !== null && (file || mapNamed(state.routeMap))) fetchTimeline(false);
    }

    /** @param {RouteFile | null} chosen */
    function choose(chosen) {
        file = chosen;
        update({ route: null, routeMap: "", time: null, drawing: false });
        reset();
        if (chosen) fetchTimeline(true);
    }

    play.addEventListener("click", () => {
        update({ drawing: false });
        if (player.isPlaying()) player.pause();
        else if (player.isLoaded()) player.play();
        else fetchTimeline(true);
    });
    byId("route-draw").addEventListener("click", () => {
        update({ drawing: !state.drawing, time: null });
        reset();
    });
    byId("route-clear").addEventListener("click", () => choose(null));
    byId("route-served").addEventListener("click", () => {
        choose({ name: "The server's route", map: state.map, body: null });
    });
    byId("route-open").addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
        const body = chooser.files?.[0];
        chooser.value = "";
        if (!body) return;
        if (body.size <= LARGEST_FILE_BYTES) choose({ name: body.name, map: state.map, body });
        else say(`${words.name(body.name)} is over 64 KiB. Give it to worldscan serve with --route.`);
    });
    rangeBox.addEventListener("change", () => rangeBox.reportValidity() && update({ range: rangeBox.valueAsNumber }));

    watch(["route", "routeMap", "range", "status"], reset);
    watch(["range", "map", "routeMap"], () => { rangeBox.value = String(range()); });
    watch(["status"], () => { byId("route-served").hidden = !state.status.hasRoute; });
    watch(["drawing"], () => byId("route-draw").setAttribute("aria-pressed", String(state.drawing)));
    watch(["panel"], () => update({ drawing: false }));
}
