# The simulated link, the built-in networks and motions, what engines do, and the playout and screen scores.
add_library(legato_sim STATIC
    duel.cpp
    engines.cpp
    link.cpp
    mixer.cpp
    motions.cpp
    networks.cpp
    random.cpp
    score.cpp
    screen.cpp
    trace.cpp
    viewer.cpp)
legato_internal(legato_sim)
target_link_libraries(legato_sim PUBLIC legato::legato)
if(NOT MSVC)
    # A fused multiply-add rounds differently, and a seed must give the same network on every processor.
    target_compile_options(legato_sim PRIVATE -ffp-contract=off)
endif()

# A client and a server in one process, for the tests and benchmarks of prediction and sync.
add_library(legato_sim_loop STATIC EXCLUDE_FROM_ALL loop/curve.cpp loop/game.cpp loop/match.cpp)
legato_internal(legato_sim_loop)
target_link_libraries(legato_sim_loop PUBLIC legato_sim)
if(NOT MSVC)
    target_compile_options(legato_sim_loop PRIVATE -ffp-contract=off)
endif()
