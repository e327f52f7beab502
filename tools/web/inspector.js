// All that is known of the chosen tile: its findings, places and surfaces, and the `why`.
import { ask, latestOnly } from "./api.js";
import { budgetRows, overrunRows } from "./budget_rows.js";
import { boxOf } from "./camera.js";
import { byId, element, markCurrent, refill } from "./dom.js";
import { entry, findingEntry, heading, originNote, placeEntry, tag } from "./entries.js";
import { showTile, storeyShowing } from "./navigate.js";
import { loadPlaces } from "./places.js";
import { currentMap, state, update, watch } from "./state.js";
import { hasOwnUnits, sourceOf } from "./units.js";
import * as words from "./words.js";

const MOST_FINDINGS = 100;
const FINDINGS_SHOWN = 3;

/** @type {(name: string, title: string, rows: HTMLElement[], text?: string) => HTMLElement[]} */
function section(name, title, rows, text = "") {
    if (rows.length === 0 && text === "") return [];
    return [element("section", name, element("h3", "", title), text && element("p", "", text),
        element("ol", "list", ...rows))];
}

/** @param {Api.Surface} surface */
function verdicts({ walkable, reachable, trapped, occlusionDepth }) {
    if (!walkable) return [tag("blocked")];
    const reach = reachable === null ? tag("changed since the scan", "warning")
        : reachable ? tag("reachable", "good") : tag("unreachable", "bad");
    return [reach, trapped && tag("trapped", "bad"),
        occlusionDepth > 0 && tag(`behind ${words.counted(occlusionDepth, "column")}`, "warning")];
}

/**
 * @param {number[]} tile
 * @param {Api.Surface[]} surfaces
 * @param {number | undefined} chosenFloor
 */
function surfacesSection([x, y], surfaces, chosenFloor) {
    const rows = surfaces.map(surface => entry(String(surface.floor),
        () => update({ tile: [x, y, surface.floor], storey: storeyShowing(surfaces, surface.floor) }), null,
        heading(words.name(surface.module), `floor ${surface.floor}`), element("span", "tags", ...verdicts(surface))));
    const made = section("surfaces", rows.length > 1 ? "Surfaces, highest first" : "Surface", rows.reverse(),
        rows.length > 0 ? "" : "The map has no tile here.");
    if (rows.length > 1) markCurrent(made[0], String(chosenFloor));
    return made;
}

/** @type {(step: Api.Step, index: number, steps: Api.Step[]) => HTMLElement} */
function stepEntry(step, index, steps) {
    return entry(null, () => showTile(step.map, step.at), steps.length > 1 && element("span", "badge", `${index + 1}`),
        element("span", "message", words.name(step.message)), originNote(step));
}

/** @param {Api.Finding} finding */
function findingRows(finding) {
    const rows = [findingEntry(finding, "", originNote(finding)), ...overrunRows(finding)];
    const { openAt, entry: fallAt } = finding.advice ?? {};
    const at = openAt ?? fallAt;
    if (at) {
        rows.push(entry(null, () => showTile(finding.map, at), null,
            element("span", "action", `Show ${openAt ? "the cheapest way in" : "where players fall in"}`)));
    }
    return rows;
}

/** @param {number[]} tile */
async function load(tile) {
    const { map, storey, status, finding } = state;
    const flat = tile.slice(0, 2);
    const [{ places }, query] = await Promise.all([loadPlaces(map, boxOf(tile)),
        currentMap()?.results ? ask("query", { map, at: flat, limit: MOST_FINDINGS, brief: !finding }) : null]);
    const height = tile[2] ?? storey ?? Infinity;
    const floors = query?.surfaces?.map(surface => surface.floor) ?? [];
    const floor = floors.filter(each => each <= height).at(-1) ?? floors.at(0);
    const why = floor === undefined || status.stale ? null : await ask("why", { map, at: [...flat, floor] });
    return { places, query, floor, why };
}

/**
 * @param {number[]} tile
 * @param {Awaited<ReturnType<typeof load>>} answers
 */
function sectionsOf(tile, { places, query, floor, why }) {
    const here = section("places", "Here", places.map(placeEntry));
    if (!query) return [...here, ...section("surfaces", "Surface", [], "It shows after a scan.")];
    const chosen = query.findings.filter(finding => finding.id === state.finding);
    const others = query.findings.filter(finding => finding.id !== state.finding).slice(0, FINDINGS_SHOWN);
    return [
        ...section("chosen", "Finding", chosen.flatMap(findingRows)),
        ...here,
        ...surfacesSection(tile, query.surfaces ?? [], floor),
        ...section("budgets", "Budgets", budgetRows(query, floor ?? 0)),
        ...section("why", "Why", why?.steps.map(stepEntry) ?? [], state.status.stale ? "Scan again to see why." : ""),
        ...section("around", "Findings around this tile", others.map(finding => findingEntry(finding, ""))),
    ];
}

/**
 * @param {number[]} tile
 * @param {number | undefined} floor
 * @param {number[] | undefined} cell
 */
function describePlace([x, y], floor, cell) {
    const transform = currentMap()?.transform;
    const parts = [words.name(state.map), cell && `cell ${words.point(cell)}`,
        transform && hasOwnUnits(transform) && `source ${words.point(sourceOf(transform, [x, y], floor))}`];
    byId("inspector-title").textContent = `Tile ${words.point([x, y])}`;
    byId("inspector-place").textContent = parts.filter(Boolean).join(" · ");
}

export function startInspector() {
    const body = byId("inspector-body");

    /** @param {HTMLElement[]} sections */
    function show(sections) {
        refill(body, sections);
        body.scrollTo(0, 0);
        body.setAttribute("aria-busy", "false");
    }
    const inspect = latestOnly(message => show(section("failure", "No answer", [], message)));

    watch(["map", "tile", "finding", "storey", "status"], () => {
        const { tile } = state;
        byId("inspector").hidden = !tile;
        body.setAttribute("aria-busy", "true");
        if (tile) describePlace(tile, undefined, undefined);
        inspect(tile && load(tile), answers => {
            show(tile && answers ? sectionsOf(tile, answers) : []);
            if (!tile || !answers) return;
            describePlace(tile, state.detail?.heights ? answers.floor : undefined, answers.query?.cell);
            update({ chosen: answers.query?.findings.find(finding => finding.id === state.finding) ?? null });
        });
    });
    byId("inspector-close").addEventListener("click", () => {
        if (byId("inspector").contains(document.activeElement)) byId("map").focus();
        update({ tile: null, finding: null });
    });
}
