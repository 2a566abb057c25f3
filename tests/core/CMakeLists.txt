legato_test(core SOURCES
    easing_test.cpp
    engine_states_test.cpp
    history_test.cpp
    rules_test.cpp
    time_test.cpp)

add_executable(core_version version.cpp)
legato_internal(core_version)
add_test(NAME core.version_is_the_builds COMMAND core_version)
set_tests_properties(core.version_is_the_builds PROPERTIES PASS_REGULAR_EXPRESSION "^${PROJECT_VERSION}[\r\n]")
