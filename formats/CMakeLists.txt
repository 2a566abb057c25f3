# Readers of the files that the tool and the playground open. Each has two entries: read_X(path), and
# parse_X(bytes, name) for what is already in memory.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

add_library(legato_formats STATIC
    cells.cpp
    file.cpp
    gzip.cpp
    motion.cpp
    number.cpp
    result.cpp
    table.cpp
    text.cpp
    timestamp.cpp
    trace.cpp
    trace/draft.cpp
    trace/irtt.cpp
    trace/latency_columns.cpp
    trace/latency_table.cpp
    trace/mahimahi.cpp
    trace/ping.cpp
    trace/ping_fields.cpp
    trace/ping_line.cpp
    trace/ping_plotter.cpp
    trace/ping_run.cpp
    trace/send_times.cpp
    trace/tables.cpp
    trace/test_connection.cpp
    units.cpp)
legato_internal(legato_formats)
target_link_libraries(legato_formats PUBLIC legato_sim PRIVATE fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)

find_package(LibLZMA REQUIRED)
target_sources(legato_formats PRIVATE
    osu/replay.cpp
    osu/replay_frames.cpp)
target_link_libraries(legato_formats PRIVATE LibLZMA::LibLZMA)

# Through pkg-config, because the CMake package of libzip is broken in Debian 12.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)
target_sources(legato_formats PRIVATE
    osu/archive.cpp
    osu/beatmap.cpp
    osu/chart.cpp
    osu/fields.cpp
    osu/md5.cpp
    osu/timing.cpp)
target_link_libraries(legato_formats PRIVATE PkgConfig::libzip)
