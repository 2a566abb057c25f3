find_package(glm REQUIRED)
target_sources(legato_bench PRIVATE frame.cpp guessed.cpp scene.cpp)
target_link_libraries(legato_bench PRIVATE glm::glm)

if(TARGET legato::c)
    target_sources(legato_bench PRIVATE c_scene.cpp)
    target_link_libraries(legato_bench PRIVATE legato::c)
endif()

if(TARGET EnTT::EnTT)
    target_sources(legato_bench PRIVATE entt.cpp ring.cpp)
    target_link_libraries(legato_bench PRIVATE EnTT::EnTT)
endif()

if(LEGATO_BUILD_BATCH)
    if(NOT TARGET hwy::hwy)
        find_package(hwy REQUIRED)
    endif()
    target_sources(legato_bench PRIVATE batch.cpp stream.cpp)
    target_link_libraries(legato_bench PRIVATE legato::batch hwy::hwy)
    # `stream` must choose among the same vector targets.
    target_compile_definitions(legato_bench PRIVATE "$<TARGET_PROPERTY:legato_batch,COMPILE_DEFINITIONS>")
endif()
