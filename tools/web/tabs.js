// The sidebar's tabs.
import { byId } from "./dom.js";
import { state, update, watch } from "./state.js";
import { PANELS } from "./view.js";

export function startTabs() {
    for (const panel of PANELS) byId(`tab-${panel}`).addEventListener("click", () => update({ panel }));
    byId("tabs").addEventListener("keydown", ({ key }) => {
        const step = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? PANELS.length - 1 : 0;
        if (step === 0) return;
        update({ panel: PANELS[(PANELS.indexOf(state.panel) + step) % PANELS.length] });
        byId(`tab-${state.panel}`).focus();
    });
    watch(["panel"], () => {
        for (const panel of PANELS) {
            const shown = panel === state.panel;
            byId(panel).hidden = !shown;
            byId(`tab-${panel}`).setAttribute("aria-selected", String(shown));
            byId(`tab-${panel}`).tabIndex = shown ? 0 : -1;
        }
    });
}
