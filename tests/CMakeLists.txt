find_package(GTest REQUIRED)
include(GoogleTest)

# More optimisation costs the tests more time to compile than it saves them to run. The soak and the samples keep it.
set(quick_to_compile "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>")

add_library(legato_test_support STATIC support/allocations.cpp support/reference.cpp)
legato_internal(legato_test_support)
target_link_libraries(legato_test_support PUBLIC GTest::gtest_main)
target_compile_options(legato_test_support PUBLIC "${quick_to_compile}")
# On the file alone: g++ refuses a precompiled header that was made with a definition which its user lacks.
set_property(SOURCE support/reference.cpp
    PROPERTY COMPILE_DEFINITIONS LEGATO_DEFAULT_REFERENCE_DIR="${PROJECT_SOURCE_DIR}/../shared")
target_precompile_headers(legato_test_support PRIVATE support/precompiled.hpp)

# legato_test(NAME SOURCES ... [LIBRARIES ...]) makes the program NAME_test.
# Its suites whose names end in Conformance get the label `conformance`.
function(legato_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name}_test ${arg_SOURCES})
    legato_internal(${name}_test)
    target_link_libraries(${name}_test PRIVATE legato_test_support ${arg_LIBRARIES})
    target_precompile_headers(${name}_test REUSE_FROM legato_test_support)
    gtest_discover_tests(${name}_test TEST_PREFIX ${name}. TEST_FILTER "-*Conformance.*"
        DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
    gtest_discover_tests(${name}_test TEST_PREFIX ${name}. TEST_FILTER "*Conformance.*"
        DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES LABELS conformance)
endfunction()

add_subdirectory(clock)
add_subdirectory(core)
add_subdirectory(docs)
add_subdirectory(headers)
# A plain program cannot link an instrumented library, and the consumers run on this machine.
if(UNIX AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    add_subdirectory(package)
endif()
add_subdirectory(remote)
add_subdirectory(soak)
add_subdirectory(adapters)
add_subdirectory(compile)
add_subdirectory(playback)
if(LEGATO_BUILD_PLAYGROUND)
    add_subdirectory(playground)
endif()
add_subdirectory(predict)
add_subdirectory(rollback)
add_subdirectory(threads)
if(TARGET legato_formats)
    add_subdirectory(fuzz)
endif()
if(LEGATO_BUILD_TOOL)
    add_subdirectory(browser)
    add_subdirectory(chart)
    add_subdirectory(lab)
    add_subdirectory(replay)
endif()
add_subdirectory(scroll)
if(LEGATO_BUILD_BATCH)
    add_subdirectory(batch)
endif()
add_subdirectory(sim)
add_subdirectory(sync)
