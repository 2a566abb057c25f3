find_package(fmt REQUIRED)

add_executable(legato_playout main.cpp)
legato_internal(legato_playout)
target_link_libraries(legato_playout PRIVATE legato_formats legato_sim fmt::fmt)
