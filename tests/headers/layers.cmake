# cmake -Droot=CHECKOUT -P layers.cmake: checks that includes point one way.
#
#   core  <-  each other module  <-  rollback  <-  c, adapters  <-  sim  <-  formats  <-  tool, samples  <-  bench
#
# The library includes only the standard library, and not all of that. Code above the modules uses no `detail`.
cmake_minimum_required(VERSION 3.25)

set(adapters glm entt)
set(rooms sim formats tool samples bench tests src)
set(below_rollback remote predict sync)
set(below_c legato remote predict sync playback scroll rollback batch)
set(below_sim "")
set(below_formats sim)
set(below_tool sim formats)
set(below_samples sim formats)
set(below_bench sim formats samples)
set(foreign_batch hwy)
set(foreign_glm glm)
set(foreign_entt entt)
set(unwanted iostream istream ostream sstream fstream filesystem thread mutex future stdexcept exception typeinfo)

macro(fault text)
    message(SEND_ERROR "${file}: ${text}")
endmacro()

# The room of a path: its module within the library, and its first folder elsewhere.
function(room_of path out)
    string(REGEX MATCH "^(include/legato/|legato/|src/)?([^/.]+)" _ "${path}")
    set(${out} "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

# The path from the root, of a header in the checkout; else the name as it was written.
function(resolve name out)
    cmake_path(GET file PARENT_PATH folder)
    foreach(base "${folder}" include . src)
        cmake_path(SET path NORMALIZE "${base}/${name}")
        if(EXISTS "${root}/${path}" AND NOT IS_DIRECTORY "${root}/${path}")
            set(${out} "${path}" PARENT_SCOPE)
            return()
        endif()
    endforeach()
    set(${out} "${name}" PARENT_SCOPE)
endfunction()

function(check_library_include path)
    room_of("${path}" to)
    if(path MATCHES "^(include|src)/")
        if(path STREQUAL "include/legato/version.h")
            # Below every room.
        elseif(file MATCHES "^include/" AND path MATCHES "^src/")
            fault("includes ${path}, which is not installed")
        elseif(NOT (to STREQUAL room OR to STREQUAL "core" OR to IN_LIST below_${room}
                OR (room IN_LIST adapters AND NOT to IN_LIST adapters)))
            fault("includes ${path}, but a module may include only itself and core")
        endif()
    elseif(path IN_LIST unwanted OR (path MATCHES "[/.]" AND NOT to IN_LIST foreign_${room}))
        fault("includes ${path}, which the library must not need")
    endif()
endfunction()

function(check_outer_include path)
    string(REGEX MATCH "^[^/]+" to "${path}")
    if(to IN_LIST rooms AND NOT to STREQUAL room AND NOT to IN_LIST below_${room})
        fault("includes ${path}, which is not below it")
    endif()
endfunction()

set(patterns "")
foreach(folder include src sim formats tool samples bench)
    list(APPEND patterns "${root}/${folder}/*.cpp" "${root}/${folder}/*.hpp" "${root}/${folder}/*.ipp")
endforeach()
file(GLOB_RECURSE files RELATIVE "${root}" ${patterns})
list(FILTER files EXCLUDE REGEX "/node_modules/")
if(NOT files)
    message(FATAL_ERROR "no sources in ${root}")
endif()

foreach(file IN LISTS files)
    room_of("${file}" room)
    set(in_library FALSE)
    if(file MATCHES "^(include|src)/")
        set(in_library TRUE)
    endif()
    set(above_modules TRUE)
    if(in_library AND NOT room IN_LIST adapters)
        set(above_modules FALSE)
    endif()

    file(READ "${root}/${file}" text)
    string(REGEX REPLACE "//[^\n]*" "" text "${text}")
    string(REGEX MATCHALL "#[ ]*include[ ]*[<\"][^>\"]+" includes "${text}")
    list(FILTER includes EXCLUDE REGEX "need C.. ?20") # platform.hpp gives its error as the name of a file.
    list(TRANSFORM includes REPLACE "^[^<\"]*[<\"]" "")
    foreach(name IN LISTS includes)
        resolve("${name}" path)
        if(above_modules AND path MATCHES "^include/.*/detail/" AND NOT path MATCHES "^include/legato/${room}/")
            fault("includes ${path}, which is not public")
        elseif(in_library)
            check_library_include("${path}")
        else()
            check_outer_include("${path}")
        endif()
    endforeach()

    # An adapter keeps its own helpers in a namespace such as `entt_detail`. Another library's `detail` is its affair.
    if(above_modules AND text MATCHES "(legato::|[^:A-Za-z0-9_])detail(::|[ ]*[;{])")
        fault("uses legato::detail, which is not public")
    endif()
endforeach()
