# WebAssembly with SIMD, by Emscripten. Tests run under node. `./dev wasm` fills build/deps.
get_filename_component(deps "${CMAKE_CURRENT_LIST_DIR}/../../build/deps" ABSOLUTE)
file(GLOB emscripten "${deps}/emscripten/lib/emscripten*/cmake/Modules/Platform/Emscripten.cmake")
include("${emscripten}")

set(CMAKE_CXX_FLAGS_INIT "-msimd128")
# The tests read the reference folder, and an optimised link would first compile the C library again.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sEXIT_RUNTIME")
set(CMAKE_EXE_LINKER_FLAGS_PORT "-O0" CACHE STRING "")
set(hwy_DIR "${CMAKE_CURRENT_LIST_DIR}/wasm")

list(APPEND CMAKE_FIND_ROOT_PATH "${deps}/wasm")
include("${CMAKE_CURRENT_LIST_DIR}/search.cmake")
