legato_test(predict SOURCES
    cuts_test.cpp
    fixed_step_test.cpp
    held_input_predictor_test.cpp
    portal_test.cpp
    predictor_test.cpp
    recovery_test.cpp
    smoothing_test.cpp)
