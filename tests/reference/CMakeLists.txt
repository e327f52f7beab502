add_library(test_reference STATIC
    audit.c cavities.c compare.c findings.c hot_spots.c memory.c model.c queries.c
    random_budgets.c random_places.c random_storeys.c random_tiles.c
    random_world.c reach.c read_kit.c view.c visplanes.c write_kit.c)
target_link_libraries(test_reference PUBLIC test_support m)

worldscan_check_suites(test_reference)
