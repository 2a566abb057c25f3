# legato_embed(TARGET FOLDER FILES...) compiles FILES, named from FOLDER, into TARGET as legato::tool::web_file.
# The build runs this same file as a script to write the source.
if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(legato_embed target folder)
        set(source "${CMAKE_CURRENT_BINARY_DIR}/generated/web_files.cpp")
        list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE paths)
        add_custom_command(OUTPUT "${source}"
            COMMAND "${CMAKE_COMMAND}" "-Dsource=${source}" "-Dfolder=${folder}" "-Dnames=${ARGN}"
                -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            COMMENT "Embedding the pages' files" VERBATIM)
        target_sources(${target} PRIVATE "${source}")
        set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endfunction()
    return()
endif()

set(cases "")
foreach(name IN LISTS names)
    file(READ "${folder}/${name}" hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
    string(APPEND cases "    if (name == \"${name}\") {\n"
        "        static constexpr char bytes[] = {${bytes} 0};\n"
        "        return {bytes, sizeof bytes - 1};\n    }\n")
endforeach()
file(WRITE "${source}" "#include \"tool/page.hpp\"\n\n#include <stdexcept>\n\n"
    "std::string_view legato::tool::web_file(std::string_view name) {\n${cases}"
    "    throw std::logic_error{std::string{name} + \" is not listed in legato_embed\"};\n}\n")
