// The name, colour and icon of each kind of finding and place. The icons tell them apart without the colours.
import { element } from "./dom.js";

/** @typedef {{label: string, color: string, path: string}} Look The path is on a square of 16. */

const FLAG = "M4 14V2.5h8.5L10 5.5l2.5 3H4";
const ARROW = "M2.5 8h11M9 3.5L13.5 8 9 12.5";

/** @type {Record<string, Look>} */
export const KINDS = {
    unreachable: { label: "Unreachable", color: "#f4703f", path: "M4 4l8 8M12 4l-8 8" },
    trap: { label: "Trap", color: "#ffe03d", path: "M8 2v7.5M5 6.5l3 3 3-3M3 13h10" },
    link: { label: "Broken link", color: "#f2a6cf", path: "M2 8h3M9 8h5M10.5 4.5L14 8l-3.5 3.5" },
    marker: { label: "Marker", color: "#c3b1f0", path: FLAG },
    occlusion: { label: "Occlusion", color: "#6aa8f5", path: "M1.5 8Q8 0 14.5 8Q8 16 1.5 8M3 13L13 3" },
    reuse: { label: "Reuse", color: "#9cf59c", path: "M3 3h7v7H3zM13 6v7H6" },
    cavity: { label: "Cavity", color: "#d9c7a3", path: "M8 3.5a4.5 4.5 0 1 0 .01 0" },
    view: { label: "View budget", color: "#f76fd2", path: "M3.5 3.5L8 13l4.5-9.5Q8 1 3.5 3.5z" },
    streaming: { label: "Streaming budget", color: "#6fd6e8", path: "M3 4h10M3 8h10M3 12h10" },
};

export const PLACES = {
    entrance: { label: "Entrance", color: "#b5f08a", path: "M5 3l8 5-8 5z" },
    exit: { label: "Exit", color: "#b5f08a", path: FLAG },
    marker: { label: "Marker", color: "#ffffff", path: "M8 3.5L12.5 8 8 12.5 3.5 8z" },
    link: { label: "Link", color: "#7ff5df", path: ARROW },
    landing: { label: "Landing", color: "#c9d1dd", path: "M2 8h8M6.5 4.5L10 8l-3.5 3.5M13.5 3v10" },
};

/**
 * A later server may know more kinds.
 * @param {string} kind
 * @returns {Look}
 */
export const lookOfKind = kind => KINDS[kind] ?? { label: kind, color: "#c9d1dd", path: "M8 3v6M8 13v.1" };

/** @param {string} path */
export function icon(path) {
    const namespace = "http://www.w3.org/2000/svg";
    const picture = document.createElementNS(namespace, "svg");
    picture.setAttribute("class", "icon");
    picture.setAttribute("viewBox", "0 0 16 16");
    picture.setAttribute("aria-hidden", "true");
    picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);
    return picture;
}

/**
 * Round for a finding, square for a place.
 * @param {Look} look
 */
export function badge(look) {
    const made = element("span", Object.values(PLACES).includes(look) ? "badge place" : "badge", icon(look.path));
    made.style.background = look.color;
    return made;
}
