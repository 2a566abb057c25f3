legato_test(core SOURCES
    time_test.cpp)
