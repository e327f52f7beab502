cmake_minimum_required(VERSION 3.18)
project(worldscan VERSION 1.0.0 DESCRIPTION "Streaming world-partition analyzer for large game maps" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(WORLDSCAN_INSTALL "Build the program, and install it with the library" ${top_level})
option(WORLDSCAN_TESTS "Build the tests and examples" OFF)
option(WORLDSCAN_WERROR "Treat warnings as errors" OFF)
set(WORLDSCAN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(WORLDSCAN_DEPS REQUIRED IMPORTED_TARGET sqlite3>=3.37 libcjson libzstd libuv libpng libxxhash
                  expat zlib libdeflate)

add_compile_definitions(_POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
# -Wno-psabi: vectors are passed by value only to static functions, so their calling convention is private.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-psabi)
if(WORLDSCAN_WERROR)
    add_compile_options(-Werror)
endif()
if(WORLDSCAN_SANITIZE)
    add_compile_options(-fsanitize=${WORLDSCAN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WORLDSCAN_SANITIZE})
endif()

# Each folder is an object library, ws_FOLDER, that sees the headers of the whole tree.
function(worldscan_layer name)
    add_library(${name} OBJECT ${ARGN})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(${name} PUBLIC PkgConfig::WORLDSCAN_DEPS Threads::Threads m ${CMAKE_DL_LIBS})
    set_property(GLOBAL APPEND PROPERTY worldscan_objects $<TARGET_OBJECTS:${name}>)
endfunction()

add_subdirectory(partition)
add_subdirectory(metrics)
add_subdirectory(store)
add_subdirectory(stream)
get_property(objects GLOBAL PROPERTY worldscan_objects)

# The library that users link exports only the public header.
add_library(worldscan SHARED ${objects})
add_library(worldscan::worldscan ALIAS worldscan)
target_include_directories(worldscan PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(worldscan PRIVATE PkgConfig::WORLDSCAN_DEPS Threads::Threads m ${CMAKE_DL_LIBS})
set_target_properties(worldscan PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# The same code for the program, which then runs from anywhere, and for tests of the internals.
add_library(worldscan_static STATIC EXCLUDE_FROM_ALL ${objects})
target_include_directories(worldscan_static PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(worldscan_static PUBLIC PkgConfig::WORLDSCAN_DEPS Threads::Threads m ${CMAKE_DL_LIBS})

# A project that embeds this one builds only the library, unless it asks for more.
include(GNUInstallDirs)
if(WORLDSCAN_INSTALL)
    add_subdirectory(tools)
    include(cmake/install.cmake)
elseif(WORLDSCAN_TESTS)
    add_subdirectory(tools EXCLUDE_FROM_ALL)
endif()
if(WORLDSCAN_INSTALL AND top_level)
    include(cmake/package.cmake)
endif()

if(WORLDSCAN_TESTS)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(tests)
endif()
