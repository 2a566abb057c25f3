if(LEGATO_ENTT_MISSING)
    legato_skip_without_entt(playground)
    return()
endif()

legato_test(playground SOURCES duel_test.cpp match_test.cpp net_test.cpp LIBRARIES legato_playground_game)
legato_test(carball SOURCES carball_test.cpp LIBRARIES legato_playground_carball)

# These wait for what they expect with no deadline of their own, so a timeout is how most faults show.
if(UNIX)
    foreach(name carball duel loopback usage window)
        add_test(NAME playground.${name}
            COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "$<TARGET_FILE:legato_playground>")
        set_tests_properties(playground.${name} PROPERTIES LABELS ${name} SKIP_RETURN_CODE 77 TIMEOUT 300)
    endforeach()
endif()
