legato_test(playback SOURCES
    audio_clock_test.cpp
    audio_steady_test.cpp
    frame_stable_clock_test.cpp
    recording_storage_test.cpp
    recording_test.cpp
    replay_cursor_test.cpp
    LIBRARIES legato_sim)
