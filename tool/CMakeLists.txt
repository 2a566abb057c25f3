# The legato command. All but the parsing of arguments is in a library, so that tests can call it.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
include(Embed)

add_library(legato_commands STATIC
    chart.cpp
    chart/chart.cpp
    chart/page.cpp
    chart/pick.cpp
    chart/text.cpp
    clock.cpp
    console.cpp
    escape.cpp
    output.cpp
    page.cpp
    replay.cpp)
legato_internal(legato_commands)
target_link_libraries(legato_commands PUBLIC legato_formats PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(legato_commands PUBLIC LEGATO_VERSION="${PROJECT_VERSION}")
legato_embed(legato_commands "${CMAKE_CURRENT_SOURCE_DIR}/web"
    base.css
    base.js
    chart/canvas.js
    chart/chart.css
    chart/chart.html
    chart/data.js
    chart/field.js
    chart/player.js
    chart/readout.js
    chart/timeline.js
    shell.html)

add_executable(legato_tool main.cpp)
legato_internal(legato_tool)
target_link_libraries(legato_tool PRIVATE legato_commands CLI11::CLI11)
set_target_properties(legato_tool PROPERTIES OUTPUT_NAME legato)
