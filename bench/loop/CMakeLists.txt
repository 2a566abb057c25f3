find_package(fmt REQUIRED)

add_executable(legato_loop main.cpp)
legato_internal(legato_loop)
target_link_libraries(legato_loop PRIVATE legato_formats legato_sim_loop fmt::fmt)
