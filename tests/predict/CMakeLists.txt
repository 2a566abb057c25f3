legato_test(predict SOURCES
    fixed_step_test.cpp
    predictor_test.cpp)
