# It scores errors and not time, so it is a program of its own.
add_executable(legato_mixers main.cpp)
legato_internal(legato_mixers)
target_link_libraries(legato_mixers PRIVATE legato_sim)
