/* Contraction must keep every path between the vertices that it passes up, and let the others follow. */
#include "metrics/reach/graph.h"
#include "tests/support/support.h"

enum {
    MOST_VERTICES = 120
};

/* Whether each vertex can be reached from those in `reached`, or with `backward` leads to one. Locks stay
 * shut. */
static void flood(const ws_graph *graph, bool backward, bool *reached)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < graph->edges.count; i++) {
            ws_edge edge = graph->edges.items[i];
            uint32_t from = backward ? edge.to : edge.from, to = backward ? edge.from : edge.to;
            if (reached[from] && !reached[to] && !graph->locks[to])
                grew = reached[to] = true;
        }
    }
}

static ws_graph random_graph(test_random *random, ws_arena *arena, bool *named)
{
    int32_t size = random_between(random, 1, MOST_VERTICES), share_named = random_between(random, 5, 60);
    ws_graph graph = {.vertex_count = (uint32_t)size, .locks = WS_NEW(arena, ws_name, (size_t)size)};
    for (int32_t v = 0; v < size; v++) {
        named[v] = random_chance(random, share_named);
        graph.locks[v] = random_chance(random, 6);
    }
    bool downhill = random_chance(random, 50); /* no cycles, so that hubs stay apart */
    for (int32_t count = random_between(random, 0, size * (downhill ? 6 : 2)); count > 0; count--) {
        uint32_t a = (uint32_t)random_between(random, 0, size - 1),
                 b = (uint32_t)random_between(random, 0, size - 1);
        ck_assert(
            WS_PUSH(arena, &graph.edges, downhill ? (ws_edge){WS_MIN(a, b), WS_MAX(a, b)} : (ws_edge){a, b}));
    }
    return graph;
}

START_TEST(verdicts_through_the_contracted_graph_equal_those_of_the_whole)
{
    test_random random = {(uint64_t)_i};
    ws_arena arena = {0};
    bool named[MOST_VERTICES] = {0};
    ws_graph graph = random_graph(&random, &arena, named);
    ws_contraction small;
    ck_assert(ws__contract(&graph, named, &arena, &small));
    for (int backward = 0; backward < 2; backward++) {
        bool whole[MOST_VERTICES] = {0}, exported[MOST_VERTICES] = {0};
        for (uint32_t v = 0; v < graph.vertex_count; v++)
            if ((named[v] || graph.locks[v]) && random_chance(&random, 15))
                whole[v] = exported[small.export_of[small.component_of[v]]] = true;
        flood(&graph, backward, whole);
        flood(&small.graph, backward, exported);
        uint8_t mark = backward ? WS_WAY_OUT : WS_REACHED, above[MOST_VERTICES] = {0};
        for (uint32_t v = 0; v < small.graph.vertex_count; v++)
            above[v] = exported[v] ? mark : 0;
        const uint8_t *verdicts = ws__flow_down(&small.flow, above, &arena);
        for (uint32_t v = 0; v < graph.vertex_count; v++)
            ck_assert_msg(verdicts[small.component_of[v]] == (whole[v] ? mark : 0), "seed %d, vertex %u", _i,
                          v);
    }
    ws__arena_free(&arena);
}
END_TEST

START_TEST(a_hub_does_not_multiply_edges)
{
    enum {
        SPOKES = 500,
        HUB = 2 * SPOKES
    };
    ws_arena arena = {0};
    bool named[HUB + 1] = {0};
    ws_graph graph = {.vertex_count = HUB + 1, .locks = WS_NEW(&arena, ws_name, HUB + 1)};
    for (uint32_t v = 0; v < HUB; v++) {
        named[v] = true;
        ck_assert(WS_PUSH(&arena, &graph.edges, v < SPOKES ? (ws_edge){v, HUB} : (ws_edge){HUB, v}));
    }
    ws_contraction small;
    ck_assert(ws__contract(&graph, named, &arena, &small));
    ck_assert_uint_eq(small.graph.edges.count, HUB);
    ws__arena_free(&arena);
}
END_TEST

START_TEST(a_ring_of_a_million_is_one_component)
{
    enum {
        LENGTH = 1000000
    };
    ws_arena arena = {0};
    ws_graph graph = {.vertex_count = LENGTH, .locks = WS_NEW(&arena, ws_name, LENGTH)};
    for (uint32_t v = 0; v < LENGTH; v++)
        (void)WS_PUSH(&arena, &graph.edges, (ws_edge){v, (v + 1) % LENGTH});
    uint32_t count = 0;
    ck_assert_ptr_nonnull(ws__strong_components(&graph, &arena, &count));
    ck_assert_uint_eq(count, 1);
    ws__arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("graph");
    TCase *tests = test_case(suite, "contraction");
    tcase_add_loop_test(tests, verdicts_through_the_contracted_graph_equal_those_of_the_whole, 0, 200);
    tcase_add_test(tests, a_hub_does_not_multiply_edges);
    tcase_add_test(tests, a_ring_of_a_million_is_one_component);
    return suite;
}
