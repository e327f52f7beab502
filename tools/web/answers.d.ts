// What the page reads of the server's answers: see docs/web-api.md and docs/reports.md.
declare namespace Api {
    type Counts = Record<string, number>;
    interface Origin { file?: string; line?: number }

    interface Status {
        revision: string; scan: number; scanned: boolean; stale: boolean; name: string; hasRoute: boolean;
        hasBaseline: boolean;
    }
    interface Transform { origin: number[]; xAxis: number[]; yAxis: number[]; zAxis: number[] }
    interface Results { walkableTiles: number; unreachableTiles: number; trappedTiles: number; violations: string[] }
    interface StoredMap {
        id: string; label: string | null; bounds: number[] | null; transform: Transform; results: Results | null;
    }
    interface World { cellSide: number; findingCounts: Counts | null; startsFromLargest: boolean; maps: StoredMap[] }

    interface Swatch { label: string; color: string; stripe?: string }
    interface Scale { label: string; legend: Swatch[] }
    interface Overlay { id: string; label: string; legend: Swatch[]; scales?: Scale[] }
    interface MapDetail {
        id: string; heights: number[] | null; findingCounts: Counts | null; overlays: Overlay[];
        heatZoom: number; modules: { id: string; color: string }[];
    }

    interface Load { measure: string; amount: number; budget: number }
    interface Share { module: string; amount: number; placements: number }
    interface Overrun extends Load { heading?: number; heaviest: Share[]; rare?: Share[] }
    interface Sample { at: number[]; planes?: number; planesHeading?: number; cost?: number; costHeading?: number }
    interface Finding extends Origin {
        id: string; kind: string; severity: string; map: string; at: number[]; bounds: number[]; tiles: number;
        message: string; name?: string; standing?: string; advice?: { openAt?: number[]; entry?: number[] };
        overrun?: Overrun;
    }
    interface Surface {
        module: string; floor: number; walkable: boolean; reachable: boolean | null; trapped: boolean | null;
        occlusionDepth: number;
    }
    interface Query {
        findings: Finding[]; truncated: boolean; cell?: number[]; surfaces?: Surface[]; floor?: number;
        cellBudgets?: Load[]; nearestSamples?: Sample[];
    }
    interface Step extends Origin { kind: string; map: string; at: number[]; message: string }
    interface Why { steps: Step[] }

    interface Marker extends Origin { id: string; kind: string; map: string; at: number[] }
    interface Link extends Origin { id: string; map: string; at: number[]; toMap: string; to: number[]; twoWay: boolean }
    interface Places { markers: Marker[]; links: Link[]; truncated: boolean }

    interface Waypoint { time: number; source: string; map: string; position: number[]; range: number }
    interface CellEvent { event: "load" | "unload"; time: number; map: string; cell: number[] }
    interface FindingEvent extends Finding { event: "finding"; time: number }
    interface Route { waypoints: Waypoint[]; events: (CellEvent | FindingEvent)[]; truncated: boolean }

    interface Answers {
        status: Status; world: World; map: MapDetail; query: Query; why: Why; places: Places; route: Route;
    }
}
