// The Leaflet map, kept in step with the view's camera.
import { cameraOnMap, MAX_ZOOM, MIN_ZOOM, ZOOM_STEP } from "./camera.js";
import { byId } from "./dom.js";
import { pickTile } from "./navigate.js";
import { currentMap, state, update, watch } from "./state.js";
import { icon } from "./symbols.js";
import { isCoordinate } from "./view.js";

const FLIGHT_SECONDS = 0.7;

const wholeMap = () => cameraOnMap(currentMap());

/** @param {L.Map} map */
function cameraOf(map) {
    const { lat, lng } = map.getCenter();
    return [lng, lat, map.getZoom()].map(value => Number(value.toFixed(2)));
}

/** @param {L.Map} map */
function visibleBox(map) {
    const bounds = map.getBounds();
    return [bounds.getWest(), bounds.getSouth(), bounds.getEast(), bounds.getNorth()]
        .map(value => Math.max(-(2 ** 31), Math.min(Math.floor(value), 2 ** 31 - 1)));
}

/** @param {L.LatLng} place */
function pick({ lat, lng }) {
    const tile = [Math.floor(lng), Math.floor(lat)];
    if (!tile.every(isCoordinate) || !currentMap()) return;
    if (!state.drawing) pickTile(tile);
    else update({ routeMap: state.map, route: [...(state.routeMap === state.map && state.route) || [], ...tile] });
}

/**
 * @param {L.Map} map
 * @param {boolean} animated
 */
function followCamera(map, animated) {
    let shown = "";
    let steering = false;
    const container = byId("map");

    /** @param {boolean} mayFly */
    function steer(mayFly) {
        const [x, y, zoom] = state.camera ?? wholeMap();
        steering = true;
        map.options.minZoom = Math.max(MIN_ZOOM, Math.floor(wholeMap()[2]) - 2);
        map.invalidateSize({ pan: false });
        const allowed = Math.max(map.options.minZoom, Math.min(zoom, MAX_ZOOM));
        container.classList.toggle("flying", mayFly);
        if (mayFly) map.flyTo([y, x], allowed, { duration: FLIGHT_SECONDS });
        else map.setView([y, x], allowed, { reset: true });
        steering = false;
        if (!mayFly) update({ visible: visibleBox(map), zoom: allowed });
    }

    map.on("moveend", () => {
        if (steering) return;
        container.classList.remove("flying");
        map.invalidateSize({ pan: false });
        update({ camera: cameraOf(map), visible: visibleBox(map), zoom: map.getZoom() });
    });
    watch(["map", "camera"], () => {
        const sameMap = shown === state.map && shown !== "";
        shown = state.map;
        if (!sameMap || String(state.camera) !== String(cameraOf(map))) steer(sameMap && animated);
    });
    // When the inspector opens, what was clicked stays under the pointer. A flight takes its new size on landing.
    new ResizeObserver(() => {
        if (container.classList.contains("flying")) return;
        if (state.camera === null && state.tile === null) steer(false);
        else map.invalidateSize({ pan: false });
    }).observe(container);
}

export function startMap() {
    const container = byId("map");
    const animated = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const map = L.map(container, {
        crs: { ...L.CRS.Simple, transformation: new L.Transformation(1, 0, 1, 0) },
        attributionControl: false,
        minZoom: MIN_ZOOM,
        maxZoom: MAX_ZOOM,
        zoomSnap: ZOOM_STEP,
        trackResize: false,
        zoomAnimation: animated,
        fadeAnimation: false,
    });
    followCamera(map, animated);

    map.on("click", event => pick(event.latlng));
    container.addEventListener("keydown", event => {
        if (event.key === "Enter" && event.target === container) pick(map.getCenter());
    });
    watch(["zoom"], () => container.classList.toggle("between-zooms", !Number.isInteger(state.zoom)));
    watch(["drawing"], () => container.classList.toggle("drawing", state.drawing));
    byId("fit").append(icon("M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4"));
    byId("fit").addEventListener("click", () => update({ camera: null }));
    return map;
}
