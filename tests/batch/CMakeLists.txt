find_package(Threads REQUIRED)
if(NOT TARGET hwy::hwy)
    find_package(hwy REQUIRED)
endif()

legato_test(batch
    SOURCES bridge_test.cpp pose_batch_test.cpp property_test.cpp spans_test.cpp stamps_test.cpp
    LIBRARIES legato::batch legato_sim hwy::hwy Threads::Threads)
