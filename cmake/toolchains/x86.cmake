# 32-bit x86 Linux, with Debian's cross compiler and its default x87 arithmetic. `./dev x86` fills build/deps/x86.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR i686)
set(CMAKE_CXX_COMPILER i686-linux-gnu-g++)
set(CMAKE_C_COMPILER i686-linux-gnu-gcc)
# The processor runs these programs itself, but they need the 32-bit loader.
set(CMAKE_CROSSCOMPILING_EMULATOR /usr/i686-linux-gnu/lib/ld-linux.so.2 --library-path /usr/i686-linux-gnu/lib)

get_filename_component(CMAKE_FIND_ROOT_PATH "${CMAKE_CURRENT_LIST_DIR}/../../build/deps/x86" ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/search.cmake")
