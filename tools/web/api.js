// Requests to the server.

/** @typedef {Record<string, string | number | boolean | (string | number)[] | null>} Parameters */

/**
 * Lists are joined with commas, and `true` is a flag. What is empty, null or false is left out.
 * @param {string} route
 * @param {Parameters} parameters
 */
export function urlOf(route, parameters) {
    const given = Object.entries(parameters).filter(([, value]) => value !== false && String(value ?? "") !== "");
    const pairs = given.map(([name, value]) => value === true ? name : `${name}=${encodeURIComponent(String(value))}`);
    return `api/${route}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`;
}

/**
 * Rejects with the server's own message, if it sent one.
 * @template {keyof Api.Answers} Route
 * @param {Route} route
 * @param {Parameters} [parameters]
 * @param {RequestInit} [options]
 * @returns {Promise<Api.Answers[Route]>}
 */
export async function ask(route, parameters = {}, options = {}) {
    const response = await fetch(urlOf(route, parameters), options).catch(() => {
        throw new Error("The server does not answer.");
    });
    if (response.ok) return response.json();
    const failure = await response.json().catch(() => null);
    throw new Error(failure?.error?.message ?? `The server answered with status ${response.status}.`);
}

/**
 * Makes a runner that drops the outcome of a job once a later one has begun, since answers may overtake each other.
 * @param {(message: string) => void} onFailure
 * @returns {<T>(job: Promise<T> | T, onAnswer: (answer: T) => void) => void}
 */
export function latestOnly(onFailure) {
    let latest = 0;
    return (job, onAnswer) => {
        const turn = ++latest;
        Promise.resolve(job).then(
            answer => turn === latest && onAnswer(answer),
            error => turn === latest && onFailure(error.message));
    };
}
