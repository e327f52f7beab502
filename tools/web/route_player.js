// Plays a route's timeline: the clock, its controls, the figures and the findings so far.
import { cameraOn, CLOSE_ZOOM } from "./camera.js";
import { byId, element, refill, typed } from "./dom.js";
import { findingEntry } from "./entries.js";
import { routeLayer } from "./route_layer.js";
import { state, update, watch } from "./state.js";
import * as words from "./words.js";

const FINDINGS_LISTED = 30;
const TIME_STEP = 0.01;

/** @typedef {import("./timeline.js").Timeline} Timeline */

/**
 * Goes by the camera, not by the box on the screen, so that a flight under way is not begun again in each frame.
 * @param {number[]} position
 * @param {number[]} camera
 */
function isInView([x, y], [middleX, middleY, zoom]) {
    const { clientWidth, clientHeight } = byId("map");
    return Math.max(Math.abs(x - middleX) / clientWidth, Math.abs(y - middleY) / clientHeight) * 2 ** zoom <= 0.5;
}

/**
 * Goes to the first source's map, and keeps that source in view.
 * @param {Timeline} timeline
 * @param {Api.Waypoint} source
 */
function follow(timeline, { map, position }) {
    if (map === state.map) {
        if (state.camera && !isInView(position, state.camera)) update({ camera: [...position, state.camera[2]] });
        return;
    }
    const rows = timeline.tracks.flat().filter(waypoint => waypoint.map === map);
    const reach = rows.reduce((most, row) => Math.max(most, row.range), 0);
    const [xs, ys] = [0, 1].map(axis => rows.map(row => row.position[axis]).sort((a, b) => a - b));
    const box = [xs[0] - reach, ys[0] - reach, xs[xs.length - 1] + reach, ys[ys.length - 1] + reach];
    update({ map, camera: cameraOn(box, 0.9, CLOSE_ZOOM + 1), storey: null, tile: null, finding: null });
}

/**
 * @param {import("./timeline.js").Moment} moment
 * @param {number} time
 */
function drawFigures({ resident, loads, findings }, time) {
    const figures = {
        Seconds: time.toFixed(1),
        "Cells in": words.number(resident),
        Loads: words.number(loads),
        Findings: words.number(findings.length),
    };
    refill(byId("route-figures"), Object.entries(figures).map(([label, value]) =>
        element("div", "", element("dt", "", label), element("dd", "", value))));
}

/** @param {L.Map} map */
export function routePlayer(map) {
    const layer = routeLayer(map);
    const slider = typed("route-time", HTMLInputElement);
    const speed = typed("route-speed", HTMLSelectElement);
    const following = typed("route-follow", HTMLInputElement);
    /** @type {Timeline | null} */
    let timeline = null;
    /** @type {Api.Waypoint[][]} */
    let tracks = [];
    let time = 0;
    let frame = 0;
    let listed = -1;

    function drawMoment() {
        if (!timeline || state.panel !== "route") return;
        const moment = timeline.at(time);
        layer.drawMoment(moment);
        drawFigures(moment, time);
        slider.value = String(time);
        if (listed === moment.findings.length) return;
        listed = moment.findings.length;
        refill(byId("route-findings"), moment.findings.slice(-FINDINGS_LISTED).reverse()
            .map(finding => findingEntry(finding, `${finding.time.toFixed(1)} s`)));
    }

    function drawAll() {
        layer.drawTracks(state.panel === "route" ? tracks : []);
        update({ replaying: timeline !== null && state.panel === "route" });
        drawMoment();
    }

    /** @param {number} wanted */
    function seek(wanted) {
        if (!timeline) return;
        time = Math.max(timeline.start, Math.min(wanted, timeline.end));
        const [source] = timeline.at(time).sources;
        if (source && following.checked) follow(timeline, source);
        drawMoment();
    }

    function pause() {
        cancelAnimationFrame(frame);
        frame = 0;
        byId("route-play").textContent = "Play";
        if (timeline) update({ time: Number((Math.ceil(time / TIME_STEP) * TIME_STEP).toFixed(2)) });
    }

    function play() {
        if (!timeline) return;
        const { start, end } = timeline;
        let last = performance.now();
        if (time >= end) time = start;
        byId("route-play").textContent = "Pause";
        cancelAnimationFrame(frame);
        frame = requestAnimationFrame(function advance(now) {
            seek(time + Math.max(0, now - last) / 1000 * Number(speed.value));
            last = now;
            if (time < end) frame = requestAnimationFrame(advance);
            else pause();
        });
    }

    slider.addEventListener("input", () => {
        seek(slider.valueAsNumber);
        pause();
    });
    watch(["map", "panel"], drawAll);
    watch(["panel"], () => frame !== 0 && pause());
    watch(["visible"], drawMoment);
    watch(["time"], () => state.time !== null && Math.abs(state.time - time) > TIME_STEP && seek(state.time));

    return {
        play,
        pause,
        isPlaying: () => frame !== 0,
        isLoaded: () => timeline !== null,

        /**
         * Shows a timeline at the view's time, or else only the tracks of a route that is yet to be played.
         * @param {Timeline | null} loaded
         * @param {Api.Waypoint[][]} [sketch]
         */
        show(loaded, sketch = []) {
            timeline = null;
            pause();
            timeline = loaded;
            tracks = loaded?.tracks ?? sketch;
            listed = -1;
            slider.disabled = !loaded;
            slider.min = String(loaded?.start ?? 0);
            slider.max = String(loaded?.end ?? 1);
            time = loaded ? Math.max(loaded.start, Math.min(state.time ?? loaded.start, loaded.end)) : 0;
            slider.value = String(time);
            byId("route-figures").replaceChildren();
            byId("route-findings").replaceChildren();
            drawAll();
        },
    };
}
