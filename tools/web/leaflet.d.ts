// The part of Leaflet 1.7 that the page uses. Leaflet takes a string as HTML, so only elements are allowed here.
declare namespace L {
    type Pair = [number, number];
    interface LatLng { lat: number; lng: number }
    interface Point { x: number; y: number }
    interface Bounds { getNorth(): number; getSouth(): number; getEast(): number; getWest(): number }
    interface MouseEvent { latlng: LatLng }

    class Transformation { constructor(a: number, b: number, c: number, d: number) }
    const CRS: { Simple: object };

    interface Map {
        on(events: "click" | "mousemove", listener: (event: MouseEvent) => void): this;
        on(events: "moveend" | "zoomend" | "mouseout", listener: () => void): this;
        setView(centre: Pair, zoom: number, options: { animate?: boolean; reset?: boolean }): this;
        flyTo(centre: Pair, zoom: number, options: { duration: number }): this;
        invalidateSize(options: { pan: boolean }): this;
        getCenter(): LatLng;
        getZoom(): number;
        getSize(): Point;
        getBounds(): Bounds;
        options: { minZoom: number };
    }
    function map(container: HTMLElement, options: {
        crs: object; attributionControl: boolean; minZoom: number; maxZoom: number; zoomSnap: number;
        trackResize: boolean; zoomAnimation: boolean; fadeAnimation: boolean;
    }): Map;

    interface Layer {
        addTo(parent: Map | LayerGroup): this;
        remove(): this;
        on(event: "click" | "load" | "tileerror", listener: () => void): this;
        bindTooltip(content: HTMLElement, options: { direction: "top"; offset: Pair }): this;
    }
    interface LayerGroup extends Layer { clearLayers(): this }
    function layerGroup(): LayerGroup;
    function tileLayer(template: string, options: {
        bounds: [Pair, Pair]; minZoom: number; maxZoom: number; updateWhenZooming: boolean;
    }): Layer;

    interface Icon { options: object }
    function divIcon(options: { html: HTMLElement; className: string; iconSize: Pair; iconAnchor: Pair }): Icon;
    function marker(at: Pair, options: { icon: Icon; keyboard: boolean; zIndexOffset: number }): Layer;

    interface Renderer extends Layer {}
    function canvas(options: { padding: number }): Renderer;
    interface PathOptions {
        color?: string; weight?: number; dashArray?: string; className?: string;
        stroke?: boolean; fill?: boolean; fillColor?: string; fillOpacity?: number; interactive: false; renderer?: Renderer;
    }
    function rectangle(corners: [Pair, Pair], options: PathOptions): Layer;
    function polygon(rings: Pair[][], options: PathOptions): Layer;
    function polyline(points: Pair[], options: PathOptions): Layer;
    function circle(centre: Pair, options: PathOptions & { radius: number }): Layer;
    function circleMarker(centre: Pair, options: PathOptions & { radius: number }): Layer;
}
