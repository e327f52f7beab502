// The ranked list of findings, and its filters.
import { ask, latestOnly } from "./api.js";
import { button, byId, element, markCurrent, refill, typed } from "./dom.js";
import { findingEntry } from "./entries.js";
import { currentMap, state, toggled, update, watch } from "./state.js";
import { badge, KINDS } from "./symbols.js";
import * as words from "./words.js";

const PAGE = 50;

const hasStandings = () => state.status.hasBaseline && !state.status.stale;

/** The parameters of a query for the findings that pass the filters. */
export const findingFilters = () =>
    ({ kind: state.kinds, severity: state.severity, standing: hasStandings() ? state.standing : "" });

/** The numbers of findings by kind, where they are known without listing them. */
function knownCounts() {
    if (state.scope === "view" || state.severity || findingFilters().standing) return null;
    return state.scope === "world" ? state.world.findingCounts : state.detail?.findingCounts ?? null;
}

function drawKinds() {
    const counts = knownCounts();
    const kinds = Object.keys(KINDS).filter(kind => state.world.findingCounts?.[kind] || state.kinds.includes(kind));
    refill(byId("findings-kinds"), kinds.map(kind => {
        const chip = button("", () => update({ kinds: toggled(state.kinds, kind) }), badge(KINDS[kind]),
            KINDS[kind].label, counts && element("span", "note", words.number(counts[kind] ?? 0)));
        chip.dataset.kind = kind;
        chip.setAttribute("aria-pressed", String(state.kinds.includes(kind)));
        return chip;
    }));
}

/**
 * @param {number} listed
 * @param {boolean} truncated
 */
function summary(listed, truncated) {
    const filtered = Object.values(findingFilters()).join("") !== "";
    if (listed === 0) return filtered ? "No findings pass the filters." : "No findings.";
    if (!truncated) return words.counted(listed, "finding") + (listed > 1 ? ", worst first" : "");
    const counts = Object.entries(knownCounts() ?? {});
    const wanted = counts.filter(([kind]) => state.kinds.length === 0 || state.kinds.includes(kind));
    const total = wanted.reduce((sum, [, count]) => sum + count, 0);
    return `The worst ${words.number(listed)}${total > 0 ? ` of ${words.number(total)}` : ""} findings`;
}

function startList() {
    const list = byId("findings-list");
    const more = byId("findings-more");
    const count = byId("findings-count");
    let asked = "";

    /** @param {string} message */
    function showNone(message) {
        list.replaceChildren();
        more.hidden = true;
        count.textContent = message;
    }
    const load = latestOnly(showNone);

    const parameters = () => ({
        map: state.scope === "world" ? null : state.map,
        box: state.scope === "view" ? state.visible : null,
        limit: PAGE,
        ...findingFilters(),
    });

    /** @param {number} offset */
    function loadFrom(offset) {
        more.hidden = offset === 0;
        list.setAttribute("aria-busy", "true");
        count.textContent = "Loading…";
        load(ask("query", { ...parameters(), offset }), ({ findings, truncated }) => {
            const rows = findings.map((finding, index) => findingEntry(finding, `#${offset + index + 1}`));
            if (offset === 0) refill(list, rows);
            else list.append(...rows);
            if (offset > 0) rows[0]?.querySelector("button")?.focus();
            else list.parentElement?.scrollTo(0, 0);
            markCurrent(list, state.finding);
            list.setAttribute("aria-busy", "false");
            more.hidden = !truncated;
            count.textContent = summary(list.children.length, truncated);
        });
    }

    watch(["status", "scope", "kinds", "severity", "standing", "map", "visible"], () => {
        const question = JSON.stringify([state.status.revision, parameters()]);
        if (question === asked) return;
        asked = question;
        if (state.scope === "world" ? state.status.scanned : currentMap()?.results) loadFrom(0);
        else load("Findings appear after a scan.", showNone);
    });
    watch(["detail"], () => {
        if (list.children.length > 0 && !more.hidden) count.textContent = summary(list.children.length, true);
    });
    watch(["finding"], () => {
        markCurrent(list, state.finding);
        list.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
    });
    more.addEventListener("click", () => loadFrom(list.children.length));
}

export function startFindingsPanel() {
    for (const key of /** @type {const} */ (["scope", "severity", "standing"])) {
        const menu = typed(`findings-${key}`, HTMLSelectElement);
        menu.addEventListener("change", () => update({ [key]: menu.value }));
        watch([key], () => { menu.value = state[key]; });
    }
    watch(["status"], () => {
        byId("findings-standing").hidden = !hasStandings();
        byId("findings-start").hidden = !state.world.startsFromLargest;
    });
    watch(["world", "detail", "scope", "kinds", "severity", "standing"], drawKinds);
    startList();
}
