legato_test(core SOURCES
    easing_test.cpp
    engine_states_test.cpp
    history_test.cpp
    rules_test.cpp
    time_test.cpp)
