// The page's style sheet, for light and dark screens of any width.
#pragma once

#include <string_view>

namespace yoke::tool {

inline constexpr std::string_view report_style = R"css(
:root { color-scheme: light dark; --page: #fff; --panel: #f4f6f8; --text: #1c2128; --muted: #59636e; --rule: #d8dee4;
        --accent: #0b62d6; --bad: #c0341d }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --panel: #1e232b; --text: #e4e8ee; --muted: #9aa5b1; --rule: #343c47; --accent: #62a8ff;
          --bad: #ff8a73 }
}
body { max-width: 68rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; background: var(--page); color: var(--text);
       font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.25 }
h2 { margin: 2.2rem 0 0; font-size: 1.2rem }
h3 { margin: 1rem 0 .4rem; font-size: .95rem }
p { margin: .3rem 0 .8rem }
code, pre { font: 13px/1.5 ui-monospace, monospace }
.note, dt, small, th { color: var(--muted) }
.warning { color: var(--bad); font-weight: 600 }

.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); gap: .6rem; margin: 1rem 0 }
.figures div { padding: .6rem .8rem; border-radius: 6px; background: var(--panel) }
.figures b { display: block; font-size: 1.5rem; line-height: 1.3 }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .4rem 1rem }
dd { margin: 0 }
dd code { display: inline-block; margin-bottom: .2rem; padding: 0 .4rem; border-radius: 4px; background: var(--panel) }

.effects { columns: 20rem; column-gap: 1rem }
.effects section { display: flow-root; break-inside: avoid }
.chart { padding: 4px 22px 24px 64px }
.effects .chart { padding-left: 92px }
svg { display: block; overflow: visible }
text { fill: var(--muted); font-size: 11px }
line { stroke: var(--muted); stroke-opacity: .5 }
circle { fill: var(--accent) }
path { fill: none; stroke-linecap: round; stroke-linejoin: round; vector-effect: non-scaling-stroke }
.frame { fill: var(--panel) }
.grid { stroke: var(--rule); stroke-opacity: 1 }
.left { text-anchor: end }
.below { text-anchor: middle }
.failed { fill: var(--bad); font-size: 14px }
.median { fill: var(--panel); stroke: var(--muted) }
.trials { stroke: var(--muted); stroke-opacity: .45; stroke-width: 4 }
.best { stroke: var(--accent); stroke-width: 2.5 }

.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap }
.winner { background: var(--panel); color: var(--accent); font-weight: 600 }

details { padding: .35rem 0; border-top: 1px solid var(--rule) }
summary { cursor: pointer }
pre { margin: .4rem 0; padding: .6rem; border-radius: 6px; background: var(--panel); white-space: pre-wrap }
)css";

}  // namespace yoke::tool
