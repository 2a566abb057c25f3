legato_test(rollback
    SOURCES
        duel_score_test.cpp
        membership_test.cpp
        mesh.cpp
        mishaps_test.cpp
        peers_property_test.cpp
        peers_test.cpp
        predicted_scene_test.cpp
        shooter_test.cpp
        spectator_property_test.cpp
        spectator_test.cpp
        tick_events_test.cpp
        timelines_test.cpp
        world_predictor_test.cpp
        world_property_test.cpp
    LIBRARIES legato_sim)
