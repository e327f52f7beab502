// The list of the map's markers and links.
import { latestOnly } from "./api.js";
import { byId, refill, toast, typed } from "./dom.js";
import { placeEntry } from "./entries.js";
import { loadPlaces } from "./places.js";
import { currentMap, state, watch } from "./state.js";
import * as words from "./words.js";

export function startPlacesPanel() {
    const search = typed("places-search", HTMLInputElement);
    const load = latestOnly(toast);
    /** @type {Awaited<ReturnType<typeof loadPlaces>> | null} */
    let loaded = null;

    function draw() {
        const found = loaded?.places.filter(place => words.matches(search.value, place.name, place.note)) ?? [];
        refill(byId("places-list"), found.map(placeEntry));
        const rest = loaded?.truncated ? ". It has more, which show as you zoom in." : "";
        byId("places-count").textContent = `${words.counted(found.length, "place")} on this map${rest}`;
    }

    search.addEventListener("input", draw);
    watch(["map", "status", "panel"], () => {
        load(state.panel === "places" && currentMap() ? loadPlaces(state.map, null) : null, answer => {
            loaded = answer;
            draw();
        });
    });
}
