# 64-bit Windows, with MinGW-w64. Tests run under wine. `./dev windows` fills build/deps/windows.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
# The programs then need none of the compiler's DLLs beside them.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

get_filename_component(CMAKE_FIND_ROOT_PATH "${CMAKE_CURRENT_LIST_DIR}/../../build/deps/windows" ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/search.cmake")
