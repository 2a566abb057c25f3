# zig as a cross compiler. The presets name the system and the target. `./dev zig` fills build/deps/zig.
get_filename_component(zig "${CMAKE_CURRENT_LIST_DIR}/../../build/deps/zig/bin/zig" ABSOLUTE)
set(CMAKE_CXX_COMPILER "${zig}" c++)
set(CMAKE_C_COMPILER "${zig}" cc)
foreach(language C CXX)
    set(CMAKE_${language}_ARCHIVE_CREATE "\"${zig}\" ar qcs <TARGET> <OBJECTS>")
    set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
