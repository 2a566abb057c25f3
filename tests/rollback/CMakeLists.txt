legato_test(rollback
    SOURCES
        tick_events_test.cpp
    LIBRARIES legato_sim)
