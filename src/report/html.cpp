#include "report/html.hpp"

#include <fmt/format.h>

#include "report/charts.hpp"
#include "train/summary.hpp"

namespace dejamip {
namespace {

constexpr std::string_view style = R"(
body{font:15px/1.5 system-ui,sans-serif;color:#1c2733;background:#fff;max-width:860px;margin:32px auto;padding:0 16px}
h1{font-size:26px}h2{font-size:18px;margin:36px 0 4px}p{margin:4px 0 10px}.note{color:#5b6875}
.lead{background:#eef4fa;border-left:4px solid #0072b2;padding:10px 16px;white-space:pre-line}
table{border-collapse:collapse;width:100%}th,td{text-align:left;vertical-align:top;padding:5px 14px 5px 0;border-bottom:1px solid #e3e8ed}
td:not(:last-child){white-space:nowrap}.kept{font-weight:600}.untried{color:#7b8794}
svg{max-width:100%;height:auto}text{font-size:12px;fill:#44505c}.grid{stroke:#e3e8ed}pre{overflow-x:auto;font-size:13px}
.full{fill:currentColor;stroke:#fff}.line{fill:none;stroke:currentColor;stroke-width:2}.key span{margin-right:18px}
.s0{color:#0072b2}.s1{color:#d55e00}.s2{color:#009e73}.s3{color:#b0589b}.s4{color:#a07800}
)";

std::string page(std::string_view title, std::string_view lead, std::string_view body,
                 std::string_view picture) {
  return fmt::format(
      R"(<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">)"
      "<title>{0}</title><style>{1}</style><h1>{0}</h1><p class=\"lead\">{2}</p>\n{3}{4}{5}</html>\n",
      title, style, as_html(lead), body, picture.empty() ? "" : "<h2>Blocks of the last instance</h2>",
      picture);
}

std::string charts(const Benchmark& benchmark, std::string_view instances) {
  std::string key = R"(<p class="key">)";
  for (int k = 0; const Solver& solver : benchmark.solvers)
    key += fmt::format(R"(<span class="s{}">● {}</span>)", k++, as_html(solver.name));
  return fmt::format(
      R"(<h2>Time on each {0}</h2><p class="note">A hollow mark is a run that did not finish.</p>{1}</p>{2})"
      R"(<h2>Gap over time</h2><p class="note">The mean distance to the best solution found; 100% before a run has any.</p>{1}</p>{3})"
      "\n",
      instances, key, chart_of_times(benchmark), chart_of_gaps(benchmark));
}

}  // namespace

std::string to_html(const Benchmark& benchmark, std::string_view picture) {
  std::string body = "<table><tr><th>Solver<th>Mean seconds<th>Solved<th>Set-up";
  for (int k = 0; const Solver& solver : benchmark.solvers) {
    const Totals total = totals(benchmark, solver);
    body += fmt::format(R"(<tr><td class="s{}">● {}<td>{:.3f}<td>{} of {}<td>{})", k++, as_html(solver.name),
                        total.seconds, total.solved, solver.runs.size(), as_html(solver.note));
  }
  body += "</table>" + charts(benchmark, "instance") + "<h2>Every run</h2><pre>" +
          as_html(to_table(benchmark)) + "</pre>";
  return page("dejamip benchmark", verdict(benchmark), body, picture);
}

std::string to_html(const Training& training, const TrainOptions& options, std::string_view picture) {
  std::string body = "<h2>Parts</h2><table><tr><th>Part<th>Outcome<th>Gave<th>Detail";
  for (const Fate& fate : training.fates)
    body += fmt::format(R"(<tr class="{}"><td>{}<td>{}<td>{}<td>{})",
                        fate.kind == Fate::Kind::kept   ? "kept"
                        : fate.kind == Fate::Kind::lost ? "lost"
                                                        : "untried",
                        as_html(fate.part), to_string(fate.kind),
                        fate.factor ? fmt::format("{:.2f}x", *fate.factor) : "", as_html(fate.detail));
  body +=
      R"(</table><p class="note">What a part gave is measured against the same policy without it, wherever both ran. )"
      "Most of those instances also chose it, so this flatters it.</p>";
  Benchmark held_back{.solvers = {{"finalist", Solver::Role::ours},
                                  {options.from ? "older policy" : "untrained", Solver::Role::untrained}}};
  for (const auto& [name, finalist, baseline] : training.held_back) {
    held_back.instances.push_back(name);
    held_back.solvers[0].runs.push_back(finalist);
    held_back.solvers[1].runs.push_back(baseline);
  }
  if (!held_back.instances.empty()) body += charts(held_back, "held-back instance");
  return page("dejamip training", effort(training) + verdict(training, options), body, picture);
}

}  // namespace dejamip
