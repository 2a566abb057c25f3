# Settings shared by legato's own targets. All are private: nothing here reaches a consumer.

# Turns on the strict warnings.
function(legato_warnings target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /permissive-)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wdouble-promotion)
    endif()
    if(LEGATO_WARNINGS_AS_ERRORS)
        target_compile_options(${target} PRIVATE "$<IF:$<BOOL:${MSVC}>,/WX,-Werror>")
    endif()
endfunction()

# Sets up a target above the library. It includes its neighbours from the root, as "sim/link.hpp".
function(legato_internal target)
    legato_warnings(${target})
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_link_libraries(${target} PRIVATE legato::legato)
    # Instrumented code is slow to optimise. Only the simulations run long enough to repay that.
    if(NOT target MATCHES "^legato_sim")
        target_compile_options(${target} PRIVATE "$<$<CONFIG:Sanitize>:-O0>")
    endif()
endfunction()

# The presets join a target's files into a few, to parse the headers once. That also lets the compiler inline across
# them, so what is timed is left apart, as a game would build it.
function(legato_timed target)
    if(PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL "Release")
        set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    endif()
endfunction()
