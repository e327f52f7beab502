// Loads the world, and again whenever the server says that it has changed.
import { ask, latestOnly } from "./api.js";
import { byId, toast } from "./dom.js";
import { currentMap, mapNamed, state, update, watch } from "./state.js";
import * as words from "./words.js";

const POLL_MS = 1000;
const RETRY_MS = 3000;
const STALE = "These results are stale: the world has changed since its last scan.";
const UNSCANNED = "This world has not been scanned, so it has no findings or far views.";

/** @type {(milliseconds: number) => Promise<void>} */
const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/**
 * The changes that take a view off a map that the world lacks.
 * @param {string} wanted
 * @param {Api.World} world
 */
export function fallbackFor(wanted, world) {
    if (world.maps.some(map => map.id === wanted)) return {};
    const map = world.maps[0]?.id ?? "";
    if (wanted === "") return { map };
    toast(`The world has no map "${words.name(wanted)}".`);
    return { map, camera: null, storey: null, tile: null, finding: null };
}

/** @returns {Promise<boolean>} Whether the server answered. */
async function refresh() {
    const banner = byId("offline");
    const before = state.status;
    let status, world;
    try {
        status = await ask("status");
        world = status.revision === before.revision ? null : await ask("world");
    } catch (error) {
        banner.textContent = `Trying again to read the world: ${words.name(/** @type {Error} */ (error).message)}`;
        banner.hidden = false;
        return false;
    }
    banner.hidden = true;
    if (world) update({ status, world, ...before.revision === "" ? {} : fallbackFor(state.map, world) });
    if (world && before.revision !== "" && status.scan !== before.scan) toast(`Scan ${status.scan} has ended.`);
    return true;
}

/** Waits until the world is in. A view without a map gets that of the worst finding. */
export async function loadWorld() {
    while (!await refresh()) await pause(RETRY_MS);
    if (state.map === "" && state.status.scanned && state.world.maps.length > 1) {
        const worst = await ask("query", { limit: 1, brief: true }).then(({ findings }) => findings[0], () => null);
        if (worst && mapNamed(worst.map)) update({ map: worst.map });
    }
    update(fallbackFor(state.map, state.world));
}

function showStatus() {
    const { name, scan, scanned, stale } = state.status;
    const findings = Object.values(state.world.findingCounts ?? {}).reduce((sum, count) => sum + count, 0);
    document.title = `${words.name(state.map)} · ${words.name(name)} · worldscan`;
    byId("world-name").textContent = words.name(name);
    byId("scan-state").textContent = scanned
        ? `Scan ${scan}${stale ? " (stale)" : ""} · ${words.counted(findings, "finding")}` : "Not scanned";
    byId("stale").hidden = scanned && !stale;
    byId("stale").textContent = `${scanned ? STALE : UNSCANNED} Run worldscan scan, and this page will refresh.`;
}

export async function followWorld() {
    const load = latestOnly(toast);
    watch(["status", "map"], showStatus);
    watch(["status", "map"], () => {
        load(currentMap() ? ask("map", { map: state.map }) : null, detail => update({ detail }));
    });
    for (;;) await pause(document.hidden || await refresh() ? POLL_MS : RETRY_MS);
}
