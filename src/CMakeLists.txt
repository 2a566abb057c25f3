# Always static: a game replaces legato::assert_failed by defining it, which needs the linker to pick.
add_library(legato STATIC)
add_library(legato::legato ALIAS legato)
target_compile_features(legato PUBLIC cxx_std_20)
target_include_directories(legato PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set_target_properties(legato PROPERTIES POSITION_INDEPENDENT_CODE ON)
legato_warnings(legato)

target_sources(legato PRIVATE
    core/adaptive_decay.cpp
    core/assert.cpp
    core/field_bridge.cpp
    core/field_guess.cpp
    core/foresight.cpp
    core/outlook.cpp
    core/smoothing.cpp
    core/speed_watch.cpp
    core/time.cpp)

target_sources(legato PRIVATE
    remote/bridge_frame.cpp
    remote/cadence.cpp
    remote/delay_groups.cpp
    remote/frame_meter.cpp
    remote/group_foresight.cpp
    remote/guess_pricing.cpp
    remote/link_clock.cpp
    remote/margin_chooser.cpp
    remote/pilot.cpp
    remote/render_clock.cpp
    remote/stamp_gate.cpp)

target_sources(legato PRIVATE
    scroll/field.cpp
    scroll/interval_tree.cpp
    scroll/map.cpp
    scroll/place_tree.cpp
    scroll/reversal.cpp
    scroll/scroller.cpp
    scroll/tempo.cpp)

target_sources(legato PRIVATE
    playback/audio_clock.cpp
    playback/frame_stable_clock.cpp
    playback/frame_walk.cpp
    playback/span_index.cpp
    playback/window.cpp)

target_sources(legato PRIVATE
    predict/fixed_step.cpp)

target_sources(legato PRIVATE
    sync/arrivals.cpp
    sync/clock_sync.cpp
    sync/lead_model.cpp
    sync/tick_pacer.cpp)

target_sources(legato PRIVATE
    rollback/checksums.cpp
    rollback/event_ledger.cpp
    rollback/input_streams.cpp
    rollback/membership.cpp
    rollback/pacing.cpp
    rollback/peer_frame.cpp
    rollback/peer_match.cpp
    rollback/present.cpp
    rollback/snapshot_planner.cpp
    rollback/spectator_feed.cpp)

if(LEGATO_BUILD_BATCH)
    add_subdirectory(batch)
endif()
if(LEGATO_BUILD_C)
    add_subdirectory(c)
endif()
