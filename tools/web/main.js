// Starts the parts of the page.
import { startAddress } from "./address.js";
import { startFindingsLayer } from "./findings_layer.js";
import { startFindingsPanel } from "./findings_panel.js";
import { startGoTo } from "./go_to.js";
import { startImageLayer } from "./image_layer.js";
import { startInspector } from "./inspector.js";
import { startKeys } from "./keys.js";
import { startLayersPanel } from "./layers_panel.js";
import { startMap } from "./map_view.js";
import { startMapsPanel } from "./maps_panel.js";
import { startPlacesLayer } from "./places_layer.js";
import { startPlacesPanel } from "./places_panel.js";
import { startReadout } from "./readout.js";
import { startRoutePanel } from "./route_panel.js";
import { state, update } from "./state.js";
import { startTabs } from "./tabs.js";
import { viewOf } from "./view.js";
import { fallbackFor, followWorld, loadWorld } from "./world.js";

async function main() {
    update(viewOf(location.hash));
    startTabs();
    await loadWorld();
    document.body.classList.remove("loading");
    followWorld();

    // These take room from the map, so they come before it is measured.
    startLayersPanel();
    startInspector();

    const map = startMap();
    startImageLayer(map);
    startFindingsLayer(map);
    startPlacesLayer(map);
    startReadout(map);

    startFindingsPanel();
    startMapsPanel();
    startPlacesPanel();
    startRoutePanel(map);
    startGoTo();
    startKeys();
    startAddress(view => update({ ...view, ...fallbackFor(view.map, state.world) }));
}

main();
