target_sources(legato_bench PRIVATE frame.cpp)

if(TARGET legato_formats)
    find_package(fmt REQUIRED)
    add_executable(legato_rollback main.cpp)
    legato_internal(legato_rollback)
    target_link_libraries(legato_rollback PRIVATE legato_formats legato_sim fmt::fmt)
endif()
