legato_test(core SOURCES
    easing_test.cpp
    history_test.cpp
    rules_test.cpp
    time_test.cpp)
