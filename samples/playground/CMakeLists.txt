# The playground. client.hpp and server.hpp are the files to copy; see docs/playground.md.
if(NOT TARGET legato::batch)
    message(FATAL_ERROR "LEGATO_BUILD_PLAYGROUND needs LEGATO_BUILD_BATCH: the crowd runs on the vector path")
endif()
if(LEGATO_ENTT_MISSING)
    add_custom_target(legato_playground
        COMMAND "${CMAKE_COMMAND}" -E echo "The playground cannot be built: ${LEGATO_ENTT_MISSING}"
        COMMAND "${CMAKE_COMMAND}" -E false)
    return()
endif()
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(enet REQUIRED IMPORTED_TARGET GLOBAL libenet)
pkg_check_modules(gui REQUIRED IMPORTED_TARGET imgui sdl2)

# All that needs no display, so that tests can call it.
add_library(legato_playground_game STATIC
    comparison.cpp
    duel/packet.cpp
    duel/rules.cpp
    duel/side.cpp
    game/rules.cpp
    game/world.cpp
    monitor.cpp
    net/connection.cpp
    net/host.cpp
    net/packets.cpp
    net/socket.cpp
    net/weather.cpp
    session.cpp)
legato_internal(legato_playground_game)
target_link_libraries(legato_playground_game
    PUBLIC legato::batch legato_formats EnTT::EnTT glm::glm fmt::fmt Threads::Threads
    PRIVATE PkgConfig::enet)

pkg_check_modules(box2d REQUIRED IMPORTED_TARGET GLOBAL box2d>=2.4 box2d<3)
add_library(legato_playground_carball STATIC carball/match.cpp carball/packets.cpp carball/pitch.cpp)
legato_internal(legato_playground_carball)
target_link_libraries(legato_playground_carball PUBLIC legato_playground_game PRIVATE PkgConfig::box2d)

add_executable(legato_playground
    carball/tab.cpp
    duel/tab.cpp
    games.cpp
    main.cpp
    window/arena_tab.cpp
    window/chart_tab.cpp
    window/net_graph.cpp
    window/painter.cpp
    window/sidebar.cpp
    window/weather_box.cpp
    window/widgets.cpp
    window/window.cpp)
legato_internal(legato_playground -O1)
target_link_libraries(legato_playground PRIVATE legato_playground_carball)
target_link_libraries(legato_playground PRIVATE legato_playground_game CLI11::CLI11 PkgConfig::gui OpenGL::GL
    ${CMAKE_DL_LIBS})
