legato_test(sim SOURCES sim_test.cpp LIBRARIES legato_sim)
