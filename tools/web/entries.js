// The rows of the page's lists.
import { button, element } from "./dom.js";
import { showFinding, showTile } from "./navigate.js";
import { state } from "./state.js";
import { badge, lookOfKind } from "./symbols.js";
import * as words from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {string | null} key For `markCurrent`.
 * @param {() => void} action
 * @param {Child} symbol
 * @param {Child[]} lines
 */
export function entry(key, action, symbol, ...lines) {
    const control = button("entry", action, symbol, element("span", "words", ...lines));
    if (key !== null) control.dataset.key = key;
    return element("li", "", control);
}

/** @type {(title: string, aside: string, ...tags: Child[]) => HTMLElement} */
export const heading = (title, aside, ...tags) =>
    element("span", "top", element("strong", "", title), ...tags, element("span", "aside", aside));

/** @type {(text: string, tone?: string) => HTMLElement} */
export const tag = (text, tone = "") => element("span", `tag ${tone}`, text);

/** @param {string} text */
export function note(text) {
    const line = element("span", "note", text);
    line.title = text;
    return text !== "" && line;
}

/**
 * The file's name and line, with its folder in the tooltip.
 * @param {Api.Origin} record
 */
export function originNote({ file, line }) {
    const path = words.name(file ?? "") + (line ? `:${line}` : "");
    const made = note(path.slice(path.lastIndexOf("/") + 1));
    if (made) made.title = path;
    return made;
}

/**
 * @param {Api.Finding} finding
 * @param {string} aside
 * @param {Child[]} more
 */
export function findingEntry(finding, aside, ...more) {
    const { id, kind, at, standing } = finding;
    const look = lookOfKind(kind);
    const where = state.world.maps.length > 1 ? ` in ${words.name(finding.map)}` : "";
    const unit = kind === "view" ? "sample" : "tile";
    const size = kind === "link" || kind === "marker" ? "" : ` · ${words.counted(finding.tiles, unit)}`;
    return entry(id, () => showFinding(finding), badge(look),
        heading(look.label, aside, finding.severity === "warning" && tag("warning", "warning"),
            standing && tag(standing, standing === "new" || standing === "worsened" ? "bad" : "")),
        note(words.point(at[2] === 0 ? at.slice(0, 2) : at) + where + size),
        element("span", "message", words.name(finding.message)), ...more);
}

/** @param {import("./places.js").Place} place */
export function placeEntry({ name, note: text, look, at, otherEnd }) {
    const row = entry(null, () => showTile(state.map, at), badge(look), heading(name, ""), note(text));
    if (otherEnd) {
        const follow = button("follow", () => showTile(otherEnd.map, otherEnd.at), "Follow");
        follow.setAttribute("aria-label", `Follow ${name} to its other end`);
        row.append(follow);
    }
    return row;
}
