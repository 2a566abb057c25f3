find_package(LibLZMA REQUIRED)
legato_test(chart SOURCES command_test.cpp reader_test.cpp LIBRARIES legato_commands LibLZMA::LibLZMA PkgConfig::libzip)
