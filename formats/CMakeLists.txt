# Readers of the files that the tool and the playground open. Each has two entries: read_X(path), and
# parse_X(bytes, name) for what is already in memory.
find_package(fmt REQUIRED)

add_library(legato_formats STATIC
    file.cpp
    number.cpp
    result.cpp
    text.cpp)
legato_internal(legato_formats)
target_link_libraries(legato_formats PRIVATE fmt::fmt)

find_package(LibLZMA REQUIRED)
target_sources(legato_formats PRIVATE
    osu/replay.cpp
    osu/replay_frames.cpp)
target_link_libraries(legato_formats PRIVATE LibLZMA::LibLZMA)
