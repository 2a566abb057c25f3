# Runs the real program, for what only it has: flags, streams and exit statuses.
function(expect status out err)
    execute_process(COMMAND "${legato}" ${ARGN} RESULT_VARIABLE got_status OUTPUT_VARIABLE got_out ERROR_VARIABLE got_err)
    if(NOT got_status EQUAL status OR NOT got_out MATCHES "${out}" OR NOT got_err MATCHES "${err}")
        message(SEND_ERROR "legato ${ARGN}\nstatus: ${got_status}\nout: ${got_out}\nerr: ${got_err}")
    endif()
endfunction()

set(trace "${seeds}/trace/mahimahi.down")
file(REMOVE command_line.html)
expect(0 "Motion +poses\nGame +7.5 snapshots a second, 30 fps, 3 entities\n.*The report is in command_line.html\n$"
    "^warning: " lab "${trace}" --motion "${seeds}/motion/poses.csv" --send-rate 7.5 --fps 30 --entities 3 --seed 2
    --out command_line.html)
file(READ command_line.html page LIMIT 16)
if(NOT page MATCHES "^<!doctype html>")
    message(SEND_ERROR "the page starts with: ${page}")
endif()

expect(0 "^trace,policy,delay_ms,bad_pct,[^\n]*\n(mahimahi,[^\n]*\n)+$" "^assumed: " lab --csv "${trace}")
expect(0 "--send-rate HZ" "^$" lab --help)
expect(0 "^legato [0-9]" "^$" --version)
expect(1 "^$" "^error: absent.csv: " lab absent.csv)
expect(1 "^$" "^error: --entities is -1, " lab --entities -1)
expect(1 "^$" "^error: --fps is nan, " lab --fps nan)
expect(2 "^$" "^error: .*--fps" lab --fps fast)
expect(2 "^$" "^error: .*--frames" lab --frames 60)
expect(2 "^$" "lab +Replay a motion")
