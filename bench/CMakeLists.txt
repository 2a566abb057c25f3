find_package(benchmark REQUIRED)

add_executable(legato_bench main.cpp)
legato_internal(legato_bench)
target_link_libraries(legato_bench PRIVATE benchmark::benchmark)
add_subdirectory(frame)
add_subdirectory(predict)
