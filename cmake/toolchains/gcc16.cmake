# GCC 16 and fmt 12 from conda-forge, with this system's other libraries. `./dev gcc16` fills build/deps.
get_filename_component(deps "${CMAKE_CURRENT_LIST_DIR}/../../build/deps" ABSOLUTE)
set(CMAKE_CXX_COMPILER "${deps}/gcc16/bin/x86_64-conda-linux-gnu-g++")
set(CMAKE_C_COMPILER "${deps}/gcc16/bin/x86_64-conda-linux-gnu-gcc")
set(fmt_DIR "${deps}/fmt12/lib/cmake/fmt")

# It has an older C library of its own. Debian's libraries need Debian's, so it is pointed at that.
set(CMAKE_LIBRARY_ARCHITECTURE x86_64-linux-gnu)
set(CMAKE_C_FLAGS_INIT "--sysroot=/ -B/usr/lib/x86_64-linux-gnu -idirafter /usr/include/x86_64-linux-gnu")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-rpath,${deps}/gcc16/lib -Wl,-rpath-link,/usr/lib/x86_64-linux-gnu")
