#include "tools/report/kinds.h"

static const kind_words kinds[WS_KIND_LIMIT] = {
    [WS_KIND_LINK] = {"Broken links", "A link between places is broken.", 5, false},
    [WS_KIND_TRAP] = {"Trapped regions", "Players can get in, but not out.", 2, false},
    [WS_KIND_UNREACHABLE] = {"Sealed-off places", "Players cannot get to walkable ground.", 3, true},
    [WS_KIND_MARKER] = {"Markers", "A marker is misplaced or out of the players' reach.", 2, true},
    [WS_KIND_OCCLUSION] = {"Places hidden from the camera", "Walkable ground is hidden from the camera.", 2,
                           false},
    [WS_KIND_REUSE] = {"Places with too little reuse", "The modular kit is not reused enough.", 1, false},
    [WS_KIND_CAVITY] = {"Sealed cavities", "A body of air is sealed in.", 2, false},
    [WS_KIND_VIEW] = {"Places over the view budget", "Players see more than the view budget allows.", 2,
                      false},
    [WS_KIND_STREAMING] = {"Places over the streaming budget",
                           "More must be loaded than the streaming budget allows.", 2, false},
};

kind_words words_of_kind(ws_kind kind)
{
    return kinds[kind].title ? kinds[kind] : (kind_words){ws_kind_name(kind), ws_kind_name(kind), 2, false};
}
