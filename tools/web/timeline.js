// A played route at any moment: where its sources are, which cells are in, and what has been found.

/**
 * @typedef {{map: string, cell: number[], resident: boolean}} Cell
 * @typedef {object} Moment
 * @property {Api.Waypoint[]} sources
 * @property {Map<string, Cell>} cells All that have been loaded so far.
 * @property {number} loads
 * @property {number} resident
 * @property {Api.FindingEvent[]} findings
 * @typedef {ReturnType<typeof timelineOf>} Timeline
 */

/**
 * A source moves in straight lines, and waits before a change of map.
 * @param {Api.Waypoint[]} track
 * @param {number} time
 * @returns {Api.Waypoint[]} None before its first row.
 */
function positionOn(track, time) {
    const ahead = track.findIndex(waypoint => waypoint.time > time);
    if (ahead <= 0) return ahead === 0 ? [] : track.slice(-1);
    const [last, next] = [track[ahead - 1], track[ahead]];
    const share = last.map === next.map ? (time - last.time) / (next.time - last.time) : 0;
    return [{ ...last, position: last.position.map((value, axis) => value + share * (next.position[axis] - value)) }];
}

/** @returns {Moment} */
const beginning = () => ({ sources: [], cells: new Map(), loads: 0, resident: 0, findings: [] });

/** @param {Api.Route} route */
export function timelineOf({ waypoints, events, truncated }) {
    const names = [...new Set(waypoints.map(waypoint => waypoint.source))];
    const tracks = names.map(name => waypoints.filter(waypoint => waypoint.source === name));
    const times = waypoints.map(waypoint => waypoint.time);
    const start = times.reduce((a, b) => Math.min(a, b), times[0] ?? 0);
    const end = times.reduce((a, b) => Math.max(a, b), start);
    let moment = beginning();
    let applied = 0;

    /** @param {Api.CellEvent | Api.FindingEvent} event */
    function apply(event) {
        if (event.event === "finding") {
            moment.findings.push(event);
            return;
        }
        const resident = event.event === "load";
        moment.cells.set(`${event.cell} ${event.map}`, { map: event.map, cell: event.cell, resident });
        moment.loads += Number(resident);
        moment.resident += resident ? 1 : -1;
    }

    /**
     * The answer is good until the next call.
     * @param {number} time
     */
    function at(time) {
        if (applied > 0 && time < end && events[applied - 1].time > time) {
            moment = beginning();
            applied = 0;
        }
        while (applied < events.length && (time >= end || events[applied].time <= time)) apply(events[applied++]);
        moment.sources = tracks.flatMap(track => positionOn(track, time));
        return moment;
    }

    return { tracks, start, end, truncated, at };
}
