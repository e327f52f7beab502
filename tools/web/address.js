// Keeps the address bar and the view alike.
import { byId, toast } from "./dom.js";
import { state, watch } from "./state.js";
import { fragmentOf, VIEW_KEYS, viewOf } from "./view.js";

// Browsers refuse a flood of changes to the address, as a slider would make.
const DELAY_MS = 150;
let timer = 0;

function writeAddress() {
    clearTimeout(timer);
    history.replaceState(null, "", fragmentOf(state));
}

/** Call this before a jump, so that the browser's Back button returns from it. */
export function rememberView() {
    writeAddress();
    history.pushState(null, "", location.hash);
}

async function copyLink() {
    writeAddress();
    try {
        await navigator.clipboard.writeText(location.href);
        toast("Copied a link to this view.");
    } catch (refusal) {
        toast("The browser keeps this page from the clipboard. Copy the address bar: it holds this view.");
    }
}

/** @param {(view: import("./view.js").View) => void} show Gets a view from Back, Forward or a pasted link. */
export function startAddress(show) {
    watch(VIEW_KEYS, () => {
        clearTimeout(timer);
        timer = setTimeout(writeAddress, DELAY_MS);
    });
    addEventListener("popstate", () => show(viewOf(location.hash)));
    byId("copy-link").addEventListener("click", copyLink);
}
