legato_test(scroll SOURCES
    field_test.cpp
    reversal_test.cpp
    scroller_test.cpp)
