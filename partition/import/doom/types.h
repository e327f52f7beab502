/* What the numbered types of lines and things mean in Doom and Doom II. */
#ifndef WS_DOOM_TYPES_H
#define WS_DOOM_TYPES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum ws_doom_effect {
    WS_DOOM_UNKNOWN,
    WS_DOOM_NOTHING, /* that opens a way: lights, scrolling, crushers, closing doors, monsters' teleporters */
    WS_DOOM_EXIT,
    WS_DOOM_SECRET_EXIT,
    WS_DOOM_TELEPORT,

    /* These move sectors. */
    WS_DOOM_OPEN_DOOR,
    WS_DOOM_RAISE_CEILING,
    WS_DOOM_LIFT,
    WS_DOOM_PERPETUAL_LIFT,
    WS_DOOM_TO_LOWEST_FLOOR,
    WS_DOOM_TO_HIGHEST_FLOOR,
    WS_DOOM_TO_NEXT_FLOOR,
    WS_DOOM_TO_LOWEST_CEILING,
    WS_DOOM_RAISE_BY,
    WS_DOOM_STAIRS,
    WS_DOOM_DONUT
} ws_doom_effect;

typedef enum ws_doom_card {
    WS_DOOM_NO_CARD,
    WS_DOOM_BLUE,
    WS_DOOM_YELLOW,
    WS_DOOM_RED,
    WS_DOOM_CARDS
} ws_doom_card;

typedef enum ws_doom_trigger {
    WS_DOOM_PUSH = 'D', /* used, and acts on the sector behind the line; the others act on a tag */
    WS_DOOM_SWITCH = 'S',
    WS_DOOM_WALK = 'W',
    WS_DOOM_GUN = 'G'
} ws_doom_trigger;

typedef struct ws_doom_action {
    ws_doom_effect effect;
    int32_t amount; /* added to the height that the effect names; of stairs, a step */
    ws_doom_card card;
    ws_doom_trigger trigger;
    bool repeats;
} ws_doom_action;

ws_doom_action ws__doom_action(uint16_t line_type);

enum {
    WS_DOOM_PLAYER_START = 1,
    WS_DOOM_LANDING = 14
};

typedef struct ws_doom_species {
    const char *name;
    const char *kind; /* of its marker */
    ws_doom_card card;
} ws_doom_species;

/* NULL for a thing that is no marker. */
const ws_doom_species *ws__doom_species(uint16_t thing_type);

bool ws__doom_is_kind(const ws_doom_species *species, const char *kind);

/* "blue key" and so on. */
const char *ws__doom_card_name(ws_doom_card card);

#endif
