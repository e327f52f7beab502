#!/usr/bin/env bash
# Another project clones this one with FetchContent and links it. Then the clone is installed and deleted.
source tests/install/common.sh
skip_without git

# A repository of the files as they stand, committed or not.
mkdir origin project
cp -r "$checkout"/{CMakeLists.txt,LICENSE,README.md,cmake,docs,examples,include} origin
cp -r "$checkout"/{metrics,partition,schemas,store,stream,tools} origin
export GIT_CONFIG_GLOBAL=/dev/null
git -C origin init --quiet --initial-branch=main
git -C origin add .
git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet --message=Sources

cp "$checkout/examples/worst_findings.c" project
cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.18)
project(embedder LANGUAGES C)
include(FetchContent)
FetchContent_Declare(worldscan GIT_REPOSITORY "file://$scratch/origin" GIT_TAG main)
FetchContent_MakeAvailable(worldscan)
add_executable(worst_findings worst_findings.c)
target_link_libraries(worst_findings PRIVATE worldscan::worldscan)
END

cmake -S project -B built
cmake --build built
check_example built/worst_findings

# It leaves the project's build type, installation and packaging alone.
grep -qx 'CMAKE_BUILD_TYPE:STRING=' built/CMakeCache.txt || fail "the build type was set"
cmake --install built --prefix "$scratch/prefix"
[[ ! -e prefix && ! -e built/CPackConfig.cmake ]] || fail "it is installed or packaged without being asked"

cmake -S project -B built -DWORLDSCAN_INSTALL=ON
cmake --build built
cmake --install built --prefix "$scratch/prefix"
rm -rf origin built
check_program "$scratch/prefix"
