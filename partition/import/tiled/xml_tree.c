/* Gives Tiled's XML the shape of its JSON, so that one set of loaders serves both. Attributes stay text. */
#include "partition/import/tiled/xml.h"

#include "partition/base/list.h"

#include <limits.h>
#include <string.h>

typedef enum placing {
    ITEM,   /* of the parent's list under `key` */
    MEMBER, /* of the parent, under `key` */
    MERGED, /* it has no node: its attributes and children are its parent's */
} placing;

typedef struct element_rule {
    const char *parent, *name;
    const char *key;
    const char *type; /* a "type" for its node, or NULL */
    const char *as;   /* what its children know it by, or NULL for its name */
    placing placed;
    bool has_properties;
} element_rule;

/* Elements without a row are left out, with all that they hold. */
static const element_rule element_rules[] = {
    {"properties", "property", "properties", NULL, NULL, ITEM, true},
    {"objectgroup", "object", "objects", NULL, NULL, ITEM, true},
    {"data", "chunk", "chunks", NULL, NULL, ITEM, false},
    {"map", "tileset", "tilesets", NULL, NULL, ITEM, false},
    {"map", "layer", "layers", "tilelayer", NULL, ITEM, false},
    {"map", "objectgroup", "layers", "objectgroup", NULL, ITEM, false},
    {"map", "group", "layers", "group", "map", ITEM, false},
    {"layer", "data", NULL, NULL, NULL, MERGED, false},
    {"tileset", "tile", "tiles", NULL, NULL, ITEM, true},
    {"tileset", "image", "image", NULL, NULL, MEMBER, false},
    {"tile", "image", "image", NULL, NULL, MEMBER, false},
    {"tile", "objectgroup", "objectgroup", NULL, NULL, MEMBER, false},
    {"template", "tileset", "tileset", NULL, NULL, MEMBER, false},
    {"template", "object", "object", NULL, NULL, MEMBER, true},
    {"object", "ellipse", "ellipse", NULL, NULL, MEMBER, false},
    {"object", "capsule", "capsule", NULL, NULL, MEMBER, false},
    {"object", "point", "point", NULL, NULL, MEMBER, false},
    {"object", "polygon", "polygon", NULL, NULL, MEMBER, false},
    {"object", "polyline", "polyline", NULL, NULL, MEMBER, false},
};

static const element_rule properties_rule = {.name = "properties", .placed = MERGED};

typedef struct open_element {
    const char *name;
    cJSON *node; /* NULL if it is left out */
    bool has_properties;
} open_element;

typedef struct tree_builder {
    ws_xml xml;
    ws_arena *arena;
    cJSON *root;
    int line;
    open_element open[WS_MAX_XML_DEPTH + 1]; /* by depth */
    WS_LIST(char) text;                      /* of the innermost property */
} tree_builder;

/* As in cJSON, the first child's `prev` is the last child. A NULL parent, or no memory, gives NULL. */
static cJSON *add_node(tree_builder *tree, cJSON *parent, const char *key, int type)
{
    cJSON *node = parent ? WS_NEW(tree->arena, cJSON, 1) : NULL;
    if (!node)
        return NULL;
    *node = (cJSON){.type = type, .string = ws__arena_text(tree->arena, key), .valueint = tree->line};
    if (key && !node->string)
        return NULL;
    if (parent->child)
        parent->child->prev->next = node;
    else
        parent->child = node;
    parent->child->prev = node;
    return node;
}

static void add_text(tree_builder *tree, cJSON *parent, const char *key, const char *text)
{
    cJSON *node = add_node(tree, parent, key, cJSON_String);
    if (node)
        node->valuestring = ws__arena_text(tree->arena, text);
}

static cJSON *node_for(tree_builder *tree, cJSON *parent, const element_rule *rule)
{
    if (rule->placed == MERGED)
        return parent;
    if (rule->placed == MEMBER)
        return add_node(tree, parent, rule->key, cJSON_Object);
    cJSON *list = cJSON_GetObjectItemCaseSensitive(parent, rule->key);
    return add_node(tree, list ? list : add_node(tree, parent, rule->key, cJSON_Array), NULL, cJSON_Object);
}

static const element_rule *rule_for(const open_element *parent, const char *name)
{
    if (parent->has_properties && !strcmp(name, "properties"))
        return &properties_rule;
    for (const element_rule *rule = element_rules; rule < element_rules + WS_COUNT_OF(element_rules); rule++)
        if (name[0] == rule->name[0] && !strcmp(name, rule->name) && !strcmp(parent->name, rule->parent))
            return rule;
    return NULL;
}

static open_element open_root(tree_builder *tree, const char *name)
{
    cJSON holder = {0};
    tree->root = add_node(tree, &holder, NULL, cJSON_Object);
    add_text(tree, tree->root, "type", name);
    return (open_element){.name = ws__arena_text(tree->arena, name), .node = tree->root};
}

static open_element open_child(tree_builder *tree, cJSON *parent, const element_rule *rule)
{
    open_element opened = {rule->as ? rule->as : rule->name, node_for(tree, parent, rule),
                           rule->has_properties};
    if (rule->type)
        add_text(tree, opened.node, "type", rule->type);
    if (!strcmp(rule->name, "data") || !strcmp(rule->name, "chunk"))
        add_text(tree, opened.node, "data", "");
    return opened;
}

static ws_status on_start(void *context, const char *name, const char **attributes)
{
    tree_builder *tree = context;
    open_element *opened = &tree->open[tree->xml.depth], *parent = opened - 1;
    const element_rule *rule = parent->node ? rule_for(parent, name) : NULL;
    *opened = (open_element){0};
    if (!rule && tree->xml.depth > 1)
        return WS_OK;
    uint64_t line = ws__xml_line(&tree->xml);
    tree->line = (int)WS_MIN(line, INT_MAX);
    tree->text.count = 0;
    *opened = rule ? open_child(tree, parent->node, rule) : open_root(tree, name);
    for (; *attributes; attributes += 2)
        add_text(tree, opened->node, attributes[0], attributes[1]);
    return tree->arena->failed ? WS_OUT_OF_MEMORY(tree->xml.error) : WS_OK;
}

/* A value of several lines is the text of its element. */
static bool in_property(const tree_builder *tree)
{
    const open_element *innermost = &tree->open[tree->xml.depth];
    return innermost->has_properties && !strcmp(innermost->name, "property");
}

static ws_status on_text(void *context, const char *text, size_t size)
{
    tree_builder *tree = context;
    for (size_t i = 0, kept = in_property(tree) ? size : 0; i < kept; i++)
        if (!WS_PUSH(tree->arena, &tree->text, text[i]))
            return WS_OUT_OF_MEMORY(tree->xml.error);
    return WS_OK;
}

static ws_status on_end(void *context)
{
    tree_builder *tree = context;
    if (in_property(tree) && tree->text.count && WS_PUSH(tree->arena, &tree->text, '\0'))
        add_text(tree, tree->open[tree->xml.depth].node, "value", tree->text.items);
    tree->text.count = 0;
    return tree->arena->failed ? WS_OUT_OF_MEMORY(tree->xml.error) : WS_OK;
}

ws_status ws__tiled_xml_tree(ws_input *input, ws_arena *arena, const cJSON **root, ws_error *error)
{
    tree_builder tree = {.xml = {.handlers = {&tree, on_start, on_text, on_end}, .error = error},
                         .arena = arena};
    WS_TRY(ws__xml_parse(&tree.xml, input));
    *root = tree.root;
    return WS_OK;
}
