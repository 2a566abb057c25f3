add_executable(legato_soak main.cpp rollback.cpp)
legato_internal(legato_soak)
target_link_libraries(legato_soak PRIVATE legato_sim)
if(TARGET legato::batch)
    target_link_libraries(legato_soak PRIVATE legato::batch)
    target_compile_definitions(legato_soak PRIVATE LEGATO_SOAK_BATCH)
endif()

# ./dev soak runs the 30 days. Three hours have every kind of mishap.
if(NOT CMAKE_CROSSCOMPILING AND CMAKE_BUILD_TYPE STREQUAL "Release")
    add_test(NAME soak.three_hours COMMAND legato_soak 3)
else()
    set_target_properties(legato_soak PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
