// Numbers, places and names as the page spells them.

/** @param {number} value */
export const number = value => value.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string} measure
 * @param {number} value
 */
export function amount(measure, value) {
    if (measure !== "memory") return number(value);
    if (value < 1024) return counted(value, "byte");
    const power = Math.min(Math.floor(Math.log2(value) / 10), 4);
    return `${(value / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

/** @param {number} degrees Clockwise from north. */
export function heading(degrees) {
    const names = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
    return `${names[Math.round(degrees / 45) % 8]} (${degrees}°)`;
}

/** @param {number[]} coordinates */
export const point = coordinates => coordinates.map(value => Number(value.toFixed(3))).join(", ");

/**
 * Spells out control characters and bidirectional overrides, with which a name could reorder the words around it.
 * @param {string} text
 */
export function name(text) {
    return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
        character => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * Whether a search box's text occurs in any of the fields.
 * @param {string} search
 * @param {(string | null)[]} fields
 */
export function matches(search, ...fields) {
    const wanted = search.trim().toLowerCase();
    return fields.some(field => field?.toLowerCase().includes(wanted));
}
