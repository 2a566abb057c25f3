# The legato command. All but the parsing of arguments is in a library, so that tests can call it.
if(NOT TARGET legato::batch)
    message(FATAL_ERROR "LEGATO_BUILD_TOOL needs LEGATO_BUILD_BATCH: the lab runs the vector path")
endif()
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
    draw.cpp
    escape.cpp
    events.cpp
    lab.cpp
    lab/advice.cpp
    lab/crowd.cpp
    lab/experiment.cpp
    lab/footage.cpp
    lab/page.cpp
    lab/path.cpp
    lab/playout.cpp
    lab/policy.cpp
    lab/setup.cpp
    lab/text.cpp
    output.cpp
    page.cpp
    progress.cpp
    replay.cpp)
legato_internal(legato_commands)
target_link_libraries(legato_commands PUBLIC legato_formats PRIVATE legato::batch fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(legato_commands PUBLIC LEGATO_VERSION="${PROJECT_VERSION}")
legato_embed(legato_commands "${CMAKE_CURRENT_SOURCE_DIR}/web"
    base.css
    base.js
    chart/boxes.js
    chart/canvas.js
    chart/chart.css
    chart/chart.html
    chart/data.js
    chart/field.js
    chart/player.js
    chart/readout.js
    chart/timeline.js
    lab/axes.js
    lab/body.html
    lab/clip.js
    lab/lab.css
    lab/lab.js
    lab/replay.js
    lab/report.js
    lab/stage.js
    lab/summary.js
    lab/timeline.js
    lab/tradeoff.js
    shell.html)

add_executable(legato_tool main.cpp)
legato_internal(legato_tool -O1)
target_link_libraries(legato_tool PRIVATE legato_commands CLI11::CLI11)
set_target_properties(legato_tool PROPERTIES OUTPUT_NAME legato)
