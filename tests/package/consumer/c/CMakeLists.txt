# A game in C. The test copies its source here.
cmake_minimum_required(VERSION 3.22)
project(c_game LANGUAGES C)

find_package(legato REQUIRED COMPONENTS c)
add_executable(c_game c_game.c)
target_link_libraries(c_game PRIVATE legato::c)
