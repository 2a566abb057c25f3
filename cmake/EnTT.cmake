# Looks for EnTT, which only the tests, samples and benchmarks need: a game brings its own.
# Afterwards either the target EnTT::EnTT exists, or LEGATO_ENTT_MISSING holds the reason why not.
include_guard(GLOBAL)

option(LEGATO_FETCH_ENTT "Download EnTT if it is not installed" ON)
option(LEGATO_REQUIRE_ENTT "Fail without EnTT, instead of skipping what needs it" OFF)

# FetchContent cannot survive a failed download, so ask first whether its source can be reached.
function(legato_fetch_entt)
    set(repository https://github.com/skypjack/entt.git)
    set(tag v3.16.0)
    if(NOT EXISTS "${LEGATO_FETCHED_ENTT}/src/entt/entt.hpp")
        find_package(Git QUIET)
        if(NOT GIT_FOUND)
            return()
        endif()
        execute_process(COMMAND "${GIT_EXECUTABLE}" ls-remote --exit-code ${repository} ${tag}
            RESULT_VARIABLE unreachable TIMEOUT 15 OUTPUT_QUIET ERROR_QUIET)
        if(NOT unreachable EQUAL 0)
            return()
        endif()
        include(FetchContent)
        # src has no CMakeLists.txt, so only the headers are taken, and none of EnTT's options or install rules.
        FetchContent_Declare(entt GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON SOURCE_SUBDIR src)
        FetchContent_MakeAvailable(entt)
        set(LEGATO_FETCHED_ENTT "${entt_SOURCE_DIR}" CACHE INTERNAL "Where EnTT was downloaded to")
    endif()
    add_library(EnTT::EnTT INTERFACE IMPORTED)
    target_include_directories(EnTT::EnTT INTERFACE "${LEGATO_FETCHED_ENTT}/src")
endfunction()

if(NOT TARGET EnTT::EnTT)
    # ./dev installs into the second place. Naming it only here keeps it from supplying any other package.
    find_package(EnTT 3.14 CONFIG QUIET PATHS "${PROJECT_SOURCE_DIR}/build/deps/entt")
endif()
# A cross build does not find that package, or is refused for the size of its pointers. The headers serve all the same.
if(NOT TARGET EnTT::EnTT AND CMAKE_CROSSCOMPILING AND EXISTS "${PROJECT_SOURCE_DIR}/build/deps/entt/include")
    add_library(EnTT::EnTT INTERFACE IMPORTED)
    target_include_directories(EnTT::EnTT INTERFACE "${PROJECT_SOURCE_DIR}/build/deps/entt/include")
endif()
if(NOT TARGET EnTT::EnTT AND LEGATO_FETCH_ENTT)
    legato_fetch_entt()
endif()

set(LEGATO_ENTT_MISSING "")
if(NOT TARGET EnTT::EnTT)
    set(LEGATO_ENTT_MISSING "EnTT 3.14 or later is not installed and was not downloaded")
    if(LEGATO_REQUIRE_ENTT)
        message(FATAL_ERROR "${LEGATO_ENTT_MISSING}")
    endif()
    message(STATUS "${LEGATO_ENTT_MISSING}: skipping what needs it")
endif()

# Stands in for the tests that need EnTT: ctest reports NAME as skipped, with the reason.
function(legato_skip_without_entt name)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: ${LEGATO_ENTT_MISSING}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()
