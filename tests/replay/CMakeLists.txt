find_package(LibLZMA REQUIRED)
legato_test(replay SOURCES replay_test.cpp LIBRARIES legato_commands LibLZMA::LibLZMA)
