# No Highway is packaged for WebAssembly. There it has one target and nothing to detect, so its headers will do, with the
# few functions of highway.cpp.
add_library(hwy_for_wasm STATIC "${CMAKE_CURRENT_LIST_DIR}/highway.cpp")
target_include_directories(hwy_for_wasm SYSTEM PUBLIC "${CMAKE_CURRENT_LIST_DIR}/../../../build/deps/wasm/include")
target_compile_features(hwy_for_wasm PRIVATE cxx_std_20)
add_library(hwy::hwy ALIAS hwy_for_wasm)
