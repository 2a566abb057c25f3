# legato::c, the C interface. Its header needs no language standard, so it hands none to the game.
option(LEGATO_C_SHARED "Build legato::c as a shared library" ${BUILD_SHARED_LIBS})
if(LEGATO_C_SHARED)
    add_library(legato_c SHARED)
else()
    add_library(legato_c STATIC)
endif()
add_library(legato::c ALIAS legato_c)
target_include_directories(legato_c PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set_target_properties(legato_c PROPERTIES EXPORT_NAME c POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
legato_warnings(legato_c)
target_compile_options(legato_c PRIVATE "$<$<CONFIG:Sanitize>:-O0>") # Instrumented, it takes minutes to optimise.

target_sources(legato_c PRIVATE
    audio_clock.cpp
    convert.cpp
    fixed_step.cpp
    handle.cpp
    lag_compensator.cpp
    layout.cpp
    operations.cpp
    peers.cpp
    predicted_scene.cpp
    predictors.cpp
    recording.cpp
    render_clock.cpp
    replay.cpp
    scene.cpp
    scroll_field.cpp
    smoother.cpp
    state.cpp
    sync.cpp
    tick_events.cpp
    world_predictor.cpp)
if(TARGET legato_batch)
    target_sources(legato_c PRIVATE pose_batch.cpp)
    target_link_libraries(legato_c PRIVATE legato::batch)
else()
    target_sources(legato_c PRIVATE no_pose_batch.cpp)
    target_link_libraries(legato_c PRIVATE legato::legato)
endif()

# Makes a shared library export the calls of legato.h, and nothing else.
function(legato_export_c_calls target)
    set(header "${PROJECT_SOURCE_DIR}/include/legato/legato.h")
    set(list "${CMAKE_CURRENT_BINARY_DIR}/${target}")
    if(WIN32)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
        file(READ "${header}" text)
        string(REGEX MATCHALL "\n[a-z][^\n(]* legato_[a-z_]+\\(" calls "${text}")
        list(TRANSFORM calls REPLACE ".* (legato_[a-z_]+)\\($" "\\1")
        list(JOIN calls "\n" calls)
        file(CONFIGURE OUTPUT "${list}.def" CONTENT "EXPORTS\n${calls}\n")
        target_sources(${target} PRIVATE "${list}.def")
    elseif(APPLE)
        file(CONFIGURE OUTPUT "${list}.exports" CONTENT "_legato_*\n")
        target_link_options(${target} PRIVATE "LINKER:-exported_symbols_list,${list}.exports")
    else()
        file(CONFIGURE OUTPUT "${list}.map" CONTENT "{ global: legato_*; local: *; };\n")
        target_link_options(${target} PRIVATE "LINKER:--version-script=${list}.map")
    endif()
endfunction()

# A game that is linked by the C compiler must name the C++ runtime. The package files pass this on.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|c\\+\\+abi|m)$")
list(REMOVE_DUPLICATES runtime)
set_target_properties(legato_c PROPERTIES LEGATO_CXX_RUNTIME "${runtime}")

if(LEGATO_C_SHARED)
    set_target_properties(legato_c PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    legato_export_c_calls(legato_c)
else()
    list(TRANSFORM runtime REPLACE ".+" "$<$<LINK_LANGUAGE:C>:\\0>")
    target_link_libraries(legato_c INTERFACE ${runtime})
endif()
