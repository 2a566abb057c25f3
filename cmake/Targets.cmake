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

# legato_internal(TARGET [-O1]) sets up a target above the library. It includes its neighbours from the root, as
# "sim/link.hpp". The level is for a release build, in which -O3 would take far longer and gain nothing here.
function(legato_internal target)
    legato_warnings(${target})
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_link_libraries(${target} PRIVATE legato::legato)
    if(NOT MSVC AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O3")
        target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:$<IF:$<BOOL:${ARGN}>,${ARGN},-O2>>")
    endif()
    # Instrumented code is slow to optimise. Only the simulations run long enough to repay that.
    if(NOT target MATCHES "^legato_sim")
        target_compile_options(${target} PRIVATE "$<$<CONFIG:Sanitize>:-O0>")
    endif()
endfunction()

# The same for a program that measures time. It is optimised in full, and its files are compiled apart as a game's are.
function(legato_timed target)
    legato_internal(${target} -O3)
    if(CMAKE_BUILD_TYPE STREQUAL "Release")
        set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    endif()
endfunction()
