legato_test(remote SOURCES
    delay_groups_test.cpp
    remote_view_test.cpp
    riders_test.cpp
    scene_property_test.cpp
    scene_store_test.cpp
    scene_test.cpp)
