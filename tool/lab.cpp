#include "tool/lab.hpp"

#include "tool/escape.hpp"
#include "tool/lab/report.hpp"
#include "tool/output.hpp"
#include "tool/progress.hpp"

#include <ostream>

namespace legato::tool {
namespace {

std::optional<OutputFile> page_file(const LabOptions& options, const std::string& name) {
    if (options.csv && !options.out) return std::nullopt;
    std::vector<std::filesystem::path> inputs{options.traces.begin(), options.traces.end()};
    if (options.motion) inputs.emplace_back(*options.motion);
    return OutputFile{name, inputs};
}

/// Standard output holds nothing but the table under --csv, so what was assumed goes beside the warnings.
void tell_doubts(const lab::Setup& setup, bool csv, const Console& console) {
    for (const std::string& assumption : setup.motion.assumptions)
        console.err << "assumed: " << escape_terminal(setup.motion.name + ": " + assumption) << '\n';
    for (const formats::Warning& warning : setup.motion.warnings) console.warn(warning);
    for (const lab::Network& network : setup.networks) {
        if (csv) {
            for (const std::string& assumption : network.assumptions)
                console.err << "assumed: " << escape_terminal(network.trace.name + ": " + assumption) << '\n';
        }
        for (const formats::Warning& warning : network.warnings) console.warn(warning);
    }
}

} // namespace

void run_lab(const LabOptions& options, const Console& console) {
    const std::string page_name = options.out.value_or("legato-lab.html");
    const std::optional<OutputFile> page = page_file(options, page_name);

    const lab::Setup setup = lab::set_up(options, Progress{console});
    tell_doubts(setup, options.csv, console);
    const lab::Results results = lab::run(setup, {.timed = page.has_value()}, Progress{console});
    const lab::Advice advice = lab::advise(results.pooled, setup.send_rate, setup.entities);

    if (page) page->write(lab::to_page(setup, results, advice));
    if (options.csv)
        console.out << lab::to_csv(setup, results);
    else
        console.out << lab::to_text(setup, results, advice) << "\nThe report is in " << escape_terminal(page_name)
                    << '\n';
}

} // namespace legato::tool
