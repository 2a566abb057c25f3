# legato_browser_test(NAME) runs tool/web/test/NAME.test.js, which opens real reports in a headless browser.
function(legato_browser_test name)
    add_test(NAME browser.${name} COMMAND "${CMAKE_COMMAND}" "-Dlegato=$<TARGET_FILE:legato_tool>"
        "-Dweb=${PROJECT_SOURCE_DIR}/tool/web" -Dname=${name} -P "${CMAKE_CURRENT_SOURCE_DIR}/run.cmake")
    set_tests_properties(browser.${name} PROPERTIES LABELS browser SKIP_REGULAR_EXPRESSION "^Skipped: ")
endfunction()

legato_browser_test(chart)
legato_browser_test(lab)
