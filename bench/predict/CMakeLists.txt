target_sources(legato_bench PRIVATE reconcile.cpp)

# It scores errors and not time, so it is a program of its own, and a small horde can be a test.
add_executable(legato_horde horde.cpp)
legato_internal(legato_horde)
target_link_libraries(legato_horde PRIVATE legato_sim)
if(LEGATO_BUILD_TESTS)
    add_test(NAME predict.horde COMMAND legato_horde 200)
endif()

if(TARGET legato_playground_carball)
    add_executable(legato_carball carball.cpp)
    legato_internal(legato_carball)
    target_link_libraries(legato_carball PRIVATE legato_playground_carball)
endif()
