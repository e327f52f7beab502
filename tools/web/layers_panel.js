// The card with the storey, the layers and their legend.
import { byId, element, refill, typed } from "./dom.js";
import { state, toggled, update, watch } from "./state.js";
import { badge, KINDS, PLACES } from "./symbols.js";
import { BUDGET_OVERLAYS, isCoordinate, OVERLAYS, showingBudget } from "./view.js";
import * as words from "./words.js";

const MOST_MODULES = 200;
const ROOMY_PIXELS = 700;

const PIN_LAYERS = [
    { id: "findings", label: "Worst findings", look: KINDS.unreachable },
    { id: "links", label: "Links", look: PLACES.link },
    { id: "markers", label: "Markers", look: PLACES.marker },
];

/** @type {(color: string, stripe?: string) => HTMLElement} */
function swatch(color, stripe = "") {
    const made = element("span", "swatch");
    made.style.background = stripe ? `repeating-linear-gradient(45deg, ${color} 0 4px, ${stripe} 4px 5px)` : color;
    return made;
}

/** @type {(key: Api.Swatch) => HTMLElement} */
const legendRow = ({ label, color, stripe }) => element("li", "", swatch(color, stripe), words.name(label));

/** @type {(id: string, label: string, sample: HTMLElement | false) => HTMLElement} */
function layerSwitch(id, label, sample) {
    const box = element("input", "");
    box.type = "checkbox";
    box.value = id;
    box.checked = state.layers.includes(id);
    const switched = box.checked || !BUDGET_OVERLAYS.includes(id) ? toggled : showingBudget;
    box.addEventListener("change", () => update({ layers: switched(state.layers, id) }));
    return element("label", "", box, element("span", "", label), sample);
}

/** @type {(scale: Api.Scale) => HTMLElement} */
const scaleList = ({ label, legend }) =>
    element("ul", "legend scale", element("li", "title", label), ...legend.map(legendRow));

/** @param {Api.Overlay} overlay */
function overlayRow({ id, label, legend, scales = [] }) {
    const spelt = legend.length > 1 && state.layers.includes(id);
    return element("div", "", layerSwitch(id, label, legend.length === 1 && swatch(legend[0].color)),
        spelt && element("ul", "legend", ...legend.map(legendRow)),
        ...state.layers.includes(id) ? scales.map(scaleList) : []);
}

function drawLayers() {
    const pins = PIN_LAYERS.map(({ id, label, look }) => layerSwitch(id, label, badge(look)));
    const overlays = state.detail?.overlays.filter(({ id }) => OVERLAYS.includes(id)) ?? [];
    refill(byId("overlays"), [...overlays.map(overlayRow), ...pins]);
}

function drawModules() {
    const modules = state.detail?.modules ?? [];
    const rows = modules.slice(0, MOST_MODULES).map(({ id, color }) => legendRow({ label: id, color }));
    const rest = modules.length - rows.length;
    if (rest > 0) rows.push(element("li", "", `and ${words.number(rest)} more`));
    refill(byId("modules-list"), rows);
}

function startStorey() {
    const slider = typed("storey-slider", HTMLInputElement);
    const height = typed("storey-height", HTMLInputElement);
    const top = typed("storey-top", HTMLButtonElement);
    slider.addEventListener("input", () => {
        update({ storey: slider.value === slider.max ? null : slider.valueAsNumber });
    });
    height.addEventListener("change", () => {
        update({ storey: isCoordinate(height.valueAsNumber) ? Math.floor(height.valueAsNumber) : null });
    });
    top.addEventListener("click", () => update({ storey: null }));
    watch(["detail", "storey"], () => {
        const [lowest, highest] = state.detail?.heights ?? [0, 0];
        byId("storey").hidden = lowest === highest && state.storey === null;
        slider.min = String(lowest);
        slider.max = String(highest);
        slider.value = String(state.storey ?? highest);
        height.value = String(state.storey ?? "");
        top.setAttribute("aria-pressed", String(state.storey === null));
    });
}

export function startLayersPanel() {
    typed("layers", HTMLDetailsElement).open = byId("map").clientWidth >= ROOMY_PIXELS;
    watch(["detail", "layers"], drawLayers);
    watch(["detail"], drawModules);
    watch(["detail", "zoom"], () => {
        byId("heat").hidden = !state.detail || Math.round(state.zoom) > state.detail.heatZoom;
    });
    startStorey();
}
