find_package(ZLIB REQUIRED)
legato_test(lab LIBRARIES legato_commands ZLIB::ZLIB SOURCES
    command_test.cpp
    latency_table_test.cpp
    ping_test.cpp
    reader_test.cpp)
set_property(SOURCE command_test.cpp PROPERTY COMPILE_DEFINITIONS LEGATO_ROOT="${PROJECT_SOURCE_DIR}")

add_test(NAME lab.command_line COMMAND "${CMAKE_COMMAND}" "-Dlegato=$<TARGET_FILE:legato_tool>"
    "-Dseeds=${PROJECT_SOURCE_DIR}/tests/fuzz/seeds" -P "${CMAKE_CURRENT_SOURCE_DIR}/command_line.cmake")
