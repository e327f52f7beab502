# Builds as part of worldscan, or on its own against an installed copy.
cmake_minimum_required(VERSION 3.18)
project(worldscan_examples LANGUAGES C)

if(NOT TARGET worldscan::worldscan)
    find_package(worldscan 1.0 REQUIRED)
endif()

add_executable(worst_findings worst_findings.c)
target_link_libraries(worst_findings PRIVATE worldscan::worldscan)
