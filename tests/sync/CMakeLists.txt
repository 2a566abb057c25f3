legato_test(sync
    SOURCES clock_sync_test.cpp input_buffer_test.cpp lag_compensator_test.cpp loop_test.cpp tick_pacer_test.cpp
    LIBRARIES legato_sim_loop)
