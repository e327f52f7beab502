#include "partition/import/doom/types.h"

#include "partition/base/list.h"

#include <string.h>

typedef struct line_type {
    uint16_t number;
    char how[3]; /* as editors write it: the trigger, then 1 for once or R for repeatable */
} line_type;

typedef struct family {
    ws_doom_effect effect;
    int32_t amount;
    ws_doom_card card;
    const line_type *types; /* up to a number of 0 */
} family;

#define TYPES(...) .types = ((const line_type[]){__VA_ARGS__, {0, ""}})

static const family families[] = {
    {WS_DOOM_EXIT, TYPES({11, "S1"}, {52, "W1"})},
    {WS_DOOM_SECRET_EXIT, TYPES({51, "S1"}, {124, "W1"})},
    {WS_DOOM_TELEPORT, TYPES({39, "W1"}, {97, "WR"})},
    {WS_DOOM_OPEN_DOOR, TYPES({1, "DR"}, {31, "D1"}, {117, "DR"}, {118, "D1"}, {46, "GR"})},
    {WS_DOOM_OPEN_DOOR, TYPES({2, "W1"}, {4, "W1"}, {108, "W1"}, {109, "W1"})},
    {WS_DOOM_OPEN_DOOR, TYPES({86, "WR"}, {90, "WR"}, {105, "WR"}, {106, "WR"})},
    {WS_DOOM_OPEN_DOOR, TYPES({29, "S1"}, {103, "S1"}, {111, "S1"}, {112, "S1"})},
    {WS_DOOM_OPEN_DOOR, TYPES({61, "SR"}, {63, "SR"}, {114, "SR"}, {115, "SR"})},
    {WS_DOOM_OPEN_DOOR, 0, WS_DOOM_BLUE, TYPES({26, "DR"}, {32, "D1"}, {99, "SR"}, {133, "S1"})},
    {WS_DOOM_OPEN_DOOR, 0, WS_DOOM_YELLOW, TYPES({27, "DR"}, {34, "D1"}, {136, "SR"}, {137, "S1"})},
    {WS_DOOM_OPEN_DOOR, 0, WS_DOOM_RED, TYPES({28, "DR"}, {33, "D1"}, {134, "SR"}, {135, "S1"})},
    {WS_DOOM_RAISE_CEILING, TYPES({40, "W1"})},
    {WS_DOOM_LIFT, TYPES({10, "W1"}, {21, "S1"}, {62, "SR"}, {88, "WR"})},
    {WS_DOOM_LIFT, TYPES({120, "WR"}, {121, "W1"}, {122, "S1"}, {123, "SR"})},
    {WS_DOOM_PERPETUAL_LIFT, TYPES({53, "W1"}, {87, "WR"})},
    {WS_DOOM_TO_LOWEST_FLOOR, TYPES({23, "S1"}, {37, "W1"}, {38, "W1"}, {60, "SR"}, {82, "WR"}, {84, "WR"})},
    {WS_DOOM_TO_HIGHEST_FLOOR, TYPES({19, "W1"}, {45, "SR"}, {83, "WR"}, {102, "S1"})},
    {WS_DOOM_TO_HIGHEST_FLOOR, 8, TYPES({36, "W1"}, {70, "SR"}, {71, "S1"}, {98, "WR"})},
    {WS_DOOM_TO_NEXT_FLOOR, TYPES({18, "S1"}, {20, "S1"}, {22, "W1"}, {47, "G1"}, {68, "SR"}, {69, "SR"})},
    {WS_DOOM_TO_NEXT_FLOOR, TYPES({95, "WR"}, {119, "W1"}, {128, "WR"}, {129, "WR"}, {130, "W1"})},
    {WS_DOOM_TO_NEXT_FLOOR, TYPES({131, "S1"}, {132, "SR"})},
    /* These rise by the height of a texture, which a map's own WAD seldom holds. */
    {WS_DOOM_TO_NEXT_FLOOR, TYPES({30, "W1"}, {96, "WR"})},
    {WS_DOOM_TO_LOWEST_CEILING, TYPES({5, "W1"}, {24, "G1"}, {64, "SR"}, {91, "WR"}, {101, "S1"})},
    {WS_DOOM_TO_LOWEST_CEILING, -8, TYPES({55, "S1"}, {56, "W1"}, {65, "SR"}, {94, "WR"})},
    {WS_DOOM_RAISE_BY, 24, TYPES({15, "S1"}, {58, "W1"}, {59, "W1"}, {66, "SR"}, {92, "WR"}, {93, "WR"})},
    {WS_DOOM_RAISE_BY, 32, TYPES({14, "S1"}, {67, "SR"})},
    {WS_DOOM_RAISE_BY, 512, TYPES({140, "S1"})},
    {WS_DOOM_STAIRS, 8, TYPES({7, "S1"}, {8, "W1"})},
    {WS_DOOM_STAIRS, 16, TYPES({100, "W1"}, {127, "S1"})},
    {WS_DOOM_DONUT, TYPES({9, "S1"})},
};

/* Doom uses the numbers up to 141. These of Boom's only change how a map looks, or push things along. */
static bool opens_no_way(uint16_t type)
{
    return (type <= 141 && type != 78) || type == 213 || type == 242 || (type >= 245 && type <= 255) ||
           type == 260 || type == 261 || type == 271 || type == 272;
}

ws_doom_action ws__doom_action(uint16_t type)
{
    for (const family *kin = families; type && kin < families + WS_COUNT_OF(families); kin++)
        for (const line_type *known = kin->types; known->number; known++)
            if (known->number == type)
                return (ws_doom_action){kin->effect, kin->amount, kin->card, (ws_doom_trigger)known->how[0],
                                        known->how[1] == 'R'};
    return (ws_doom_action){.effect = opens_no_way(type) ? WS_DOOM_NOTHING : WS_DOOM_UNKNOWN};
}

#define KEY(type, name, card) \
    {                         \
        type,                 \
        {                     \
            name, "key", card \
        }                     \
    }
#define ITEM(type, name)                  \
    {                                     \
        type,                             \
        {                                 \
            name, "item", WS_DOOM_NO_CARD \
        }                                 \
    }
#define ENEMY(type, name)                  \
    {                                      \
        type,                              \
        {                                  \
            name, "enemy", WS_DOOM_NO_CARD \
        }                                  \
    }
#define START(type, name)                  \
    {                                      \
        type,                              \
        {                                  \
            name, "start", WS_DOOM_NO_CARD \
        }                                  \
    }

static const struct {
    uint16_t type;
    ws_doom_species species;
} things[] = {
    KEY(5, "blue keycard", WS_DOOM_BLUE),
    KEY(40, "blue skull key", WS_DOOM_BLUE),
    KEY(6, "yellow keycard", WS_DOOM_YELLOW),
    KEY(39, "yellow skull key", WS_DOOM_YELLOW),
    KEY(13, "red keycard", WS_DOOM_RED),
    KEY(38, "red skull key", WS_DOOM_RED),
    START(2, "player 2"),
    START(3, "player 3"),
    START(4, "player 4"),
    START(11, "deathmatch"),
    ITEM(2001, "shotgun"),
    ITEM(82, "super shotgun"),
    ITEM(2002, "chaingun"),
    ITEM(2003, "rocket launcher"),
    ITEM(2004, "plasma gun"),
    ITEM(2005, "chainsaw"),
    ITEM(2006, "BFG"),
    ITEM(2007, "clip"),
    ITEM(2048, "box of bullets"),
    ITEM(2008, "shells"),
    ITEM(2049, "box of shells"),
    ITEM(2010, "rocket"),
    ITEM(2046, "box of rockets"),
    ITEM(2047, "cell"),
    ITEM(17, "cell pack"),
    ITEM(8, "backpack"),
    ITEM(2011, "stimpack"),
    ITEM(2012, "medikit"),
    ITEM(2014, "health bonus"),
    ITEM(2015, "armor bonus"),
    ITEM(2018, "green armor"),
    ITEM(2019, "blue armor"),
    ITEM(2013, "soulsphere"),
    ITEM(83, "megasphere"),
    ITEM(2022, "invulnerability"),
    ITEM(2023, "berserk"),
    ITEM(2024, "invisibility"),
    ITEM(2025, "radiation suit"),
    ITEM(2026, "computer map"),
    ITEM(2045, "light visor"),
    ENEMY(3004, "zombieman"),
    ENEMY(9, "shotgun guy"),
    ENEMY(65, "chaingunner"),
    ENEMY(3001, "imp"),
    ENEMY(3002, "demon"),
    ENEMY(58, "spectre"),
    ENEMY(3006, "lost soul"),
    ENEMY(3005, "cacodemon"),
    ENEMY(69, "hell knight"),
    ENEMY(3003, "baron"),
    ENEMY(68, "arachnotron"),
    ENEMY(71, "pain elemental"),
    ENEMY(66, "revenant"),
    ENEMY(67, "mancubus"),
    ENEMY(64, "arch-vile"),
    ENEMY(7, "spider mastermind"),
    ENEMY(16, "cyberdemon"),
    ENEMY(84, "SS guard"),
    ENEMY(72, "Commander Keen"),
    ENEMY(88, "boss brain"),
};

const ws_doom_species *ws__doom_species(uint16_t type)
{
    for (size_t i = 0; i < WS_COUNT_OF(things); i++)
        if (things[i].type == type)
            return &things[i].species;
    return NULL;
}

bool ws__doom_is_kind(const ws_doom_species *species, const char *kind)
{
    return species && !strcmp(species->kind, kind);
}

const char *ws__doom_card_name(ws_doom_card card)
{
    static const char *const names[WS_DOOM_CARDS] = {"", "blue key", "yellow key", "red key"};
    return names[card];
}
