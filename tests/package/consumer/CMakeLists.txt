# A game's build. It takes legato from a git URL, from a folder, or from an installed package.
cmake_minimum_required(VERSION 3.22)
project(game VERSION 0.1 LANGUAGES CXX)

if(GIT_URL)
    include(FetchContent)
    FetchContent_Declare(legato GIT_REPOSITORY "${GIT_URL}" GIT_TAG release)
    FetchContent_MakeAvailable(legato)
elseif(FOLDER)
    include(guest.cmake)
    describe_build(before)
    add_subdirectory("${FOLDER}")
    expect_good_guest("${FOLDER}" "${before}")
else()
    find_package(legato ${WANTED} REQUIRED ${COMPONENTS})
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE legato::legato)

if("batch" IN_LIST COMPONENTS)
    add_executable(crowd crowd.cpp)
    target_link_libraries(crowd PRIVATE legato::batch)
endif()
