// The list of maps, of which a world may have thousands.
import { byId, element, markCurrent, refill, typed } from "./dom.js";
import { entry, heading, note } from "./entries.js";
import { showMap } from "./navigate.js";
import { currentMap, state, update, watch } from "./state.js";
import { KINDS } from "./symbols.js";
import * as words from "./words.js";

const MOST_ROWS = 500;
/** @type {Record<string, string>} */
const FAULTS = { link: "broken links", marker: "lost markers", reuse: "too little reuse", cavity: "cavities" };
const collator = new Intl.Collator("en", { numeric: true });

/** @type {(map: Api.StoredMap) => number} */
const lostTiles = ({ results }) => results ? results.unreachableTiles + results.trappedTiles : 0;

/** @type {Record<string, (a: Api.StoredMap, b: Api.StoredMap) => number>} */
const ORDERS = {
    name: (a, b) => collator.compare(a.id, b.id),
    worst: (a, b) => lostTiles(b) - lostTiles(a) ||
        (b.results?.violations.length ?? 0) - (a.results?.violations.length ?? 0),
};

/**
 * A bar of the walkable ground, with the shares that are unreachable and trapped.
 * @param {Api.Results} results
 */
function groundBar({ walkableTiles, unreachableTiles, trappedTiles }) {
    const parts = Object.entries({ unreachable: unreachableTiles, trap: trappedTiles });
    return element("span", "bar", ...parts.filter(([, tiles]) => tiles > 0).map(([kind, tiles]) => {
        const part = element("span", "");
        part.style.width = `${100 * tiles / walkableTiles}%`;
        part.style.background = KINDS[kind].color;
        return part;
    }));
}

/** @param {Api.Results} results */
function verdict({ unreachableTiles, trappedTiles, violations }) {
    const parts = [
        unreachableTiles > 0 && `${words.number(unreachableTiles)} unreachable`,
        trappedTiles > 0 && `${words.number(trappedTiles)} trapped`,
        ...violations.filter(kind => kind !== "reachability" && kind !== "trap").map(kind => FAULTS[kind] ?? kind),
    ];
    return parts.filter(Boolean).join(" · ") || "No findings";
}

/** @param {Api.StoredMap} map */
function mapEntry({ id, label, bounds, results }) {
    const size = bounds ? [0, 1].map(axis => words.number(bounds[axis + 2] - bounds[axis] + 1)).join(" × ") : "";
    return entry(id, () => showMap(id), null, heading(words.name(id), size), note(words.name(label ?? "")),
        results && groundBar(results), note(results ? verdict(results) : "Not scanned"));
}

export function startMapsPanel() {
    const list = byId("maps-list");
    const search = typed("maps-search", HTMLInputElement);
    const order = typed("maps-order", HTMLSelectElement);

    function draw() {
        if (state.panel !== "maps") return;
        const all = state.world.maps;
        const found = all.filter(map => words.matches(search.value, map.id, map.label)).sort(ORDERS[order.value]);
        refill(list, found.slice(0, MOST_ROWS).map(mapEntry));
        markCurrent(list, state.map);
        const share = found.length < all.length ? `${words.number(found.length)} of ` : "";
        const rest = found.length > MOST_ROWS ? `; search to see past the first ${MOST_ROWS}` : "";
        byId("maps-count").textContent = share + words.counted(all.length, "map") + rest;
    }

    search.addEventListener("input", draw);
    search.addEventListener("keydown", event => event.key === "Enter" && list.querySelector("button")?.click());
    order.addEventListener("change", draw);
    byId("map-name").addEventListener("click", () => {
        update({ panel: "maps" });
        search.focus();
        search.select();
    });
    watch(["world", "panel"], draw);
    watch(["map", "world", "panel"], () => {
        const label = currentMap()?.label;
        byId("map-name").textContent = words.name(state.map + (label ? ` · ${label}` : "")) || "No map";
        markCurrent(list, state.map);
        list.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
    });
}
