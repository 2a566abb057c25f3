find_package(fmt REQUIRED)

add_executable(legato_screen cases.cpp leave_out.cpp main.cpp)
legato_internal(legato_screen)
target_link_libraries(legato_screen PRIVATE legato_formats fmt::fmt)
