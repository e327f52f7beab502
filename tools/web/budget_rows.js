// The inspector's rows about the view and streaming budgets.
import { urlOf } from "./api.js";
import { element } from "./dom.js";
import { entry, heading, note, tag } from "./entries.js";
import { showTile } from "./navigate.js";
import { state } from "./state.js";
import * as words from "./words.js";

/** @type {Record<string, string>} */
const MEASURES = { planes: "Planes in view", cost: "Cost in view", memory: "Memory to load" };

/** @type {(...lines: import("./dom.js").Child[]) => HTMLElement} */
const row = (...lines) => element("li", "figure", ...lines);

/** @type {(load: Api.Load) => HTMLElement} */
const loadHeading = ({ measure, amount, budget }) => heading(MEASURES[measure] ?? measure,
    `${words.amount(measure, amount)} of ${words.amount(measure, budget)}`, amount > budget && tag("over", "bad"));

/** @type {(title: string, measure: string, shares?: Api.Share[]) => HTMLElement[]} */
function shareRows(title, measure, shares = []) {
    const lines = shares.map(({ module, amount, placements }) => element("span", "top share",
        element("span", "", words.name(module)),
        element("span", "aside", `${words.amount(measure, amount)} · ${words.number(placements)} placed`)));
    return lines.length > 0 ? [row(note(title), ...lines)] : [];
}

/** @type {(map: string, at: number[], heading: number) => HTMLElement} */
function firstPerson(map, [x, y, z], degrees) {
    const picture = element("img", "first-person");
    picture.alt = "What a player sees there";
    picture.src = urlOf("view", { map, x, y, z, heading: degrees, revision: state.status.revision });
    picture.addEventListener("error", () => picture.remove());
    return picture;
}

/**
 * The worst place of a hot spot, and the modules to blame.
 * @param {Api.Finding} finding
 */
export function overrunRows({ overrun, map, at }) {
    if (!overrun) return [];
    const facing = overrun.heading === undefined ? []
        : [note(`Looking ${words.heading(overrun.heading)}`), firstPerson(map, at, overrun.heading)];
    return [row(loadHeading(overrun), ...facing),
        ...shareRows("Heaviest modules", overrun.measure, overrun.heaviest),
        ...shareRows("Pulled in by only a few tiles", overrun.measure, overrun.rare)];
}

/**
 * The nearest sample, on the storey that is nearest to `floor`, and the cell's memory.
 * @param {Api.Query} query
 * @param {number} floor
 */
export function budgetRows({ cellBudgets = [], nearestSamples = [] }, floor) {
    const sample = [...nearestSamples].sort((a, b) => Math.abs(a.at[2] - floor) - Math.abs(b.at[2] - floor)).at(0);
    return cellBudgets.flatMap(load => {
        const { measure } = load;
        if (measure !== "planes" && measure !== "cost") {
            return load.amount > 0 ? [row(loadHeading(load), note("For a source anywhere in this cell"))] : [];
        }
        if (!sample) return [];
        const where = `At ${words.point(sample.at)}, looking ${words.heading(sample[`${measure}Heading`] ?? 0)}`;
        return [entry(null, () => showTile(state.map, sample.at), null,
            loadHeading({ ...load, amount: sample[measure] ?? 0 }), note(where))];
    });
}
