/**
 * The panel's style sheet. Sizes are in pixels, since the page sets what a `rem` is. The rules for the host are
 * important, because only then do they beat the page's.
 */
export const STYLES = `
:host { all: initial !important; display: contents !important; direction: ltr !important }
:host::before, :host::after { content: none !important }
* { box-sizing: border-box; margin: 0; min-width: 0; scrollbar-width: thin; scrollbar-color: #3d4657 transparent }
[hidden], .badge:empty, .problem:empty, .note:empty { display: none !important }

.panel, .overlay {
  --base: #151922; --raised: #1c222e; --sunken: #0f1219; --line: #2a3242; --hover: #ffffff10;
  --text: #dde3ee; --dim: #8e9ab0; --accent: #5cc8ff; --chosen: #1d4262; --warm: #ffc266; --bad: #ff8f8f;
  --mono: 11.5px/20px ui-monospace, 'SF Mono', 'Cascadia Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace;
  position: fixed; z-index: 2147483647; color: var(--text); color-scheme: dark;
  font: 12px/20px system-ui, -apple-system, 'Segoe UI', sans-serif; font-variant-numeric: tabular-nums;
}
.panel {
  inset: 0 0 0 auto; width: 420px; min-width: min(320px, 100vw); max-width: 100vw; display: flex; flex-direction: column;
  background: var(--base); border-left: 1px solid var(--line); user-select: none; contain: strict;
}
:focus { outline: none }
:focus-visible:not(.panel) { outline: 2px solid var(--accent); outline-offset: -1px }
.grow { flex: 1 }
.dim { color: var(--dim) }
h1, h2, h3 { font: inherit; font-weight: 600 }
h1 { font-size: 13px; color: var(--accent) }
h1 .dim { font-weight: 400 }
h2, h3, .row > span, .label, .key, .link, .read-only, .scope, dd { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.bar { display: flex; flex: none; align-items: center; gap: 6px; padding: 5px 8px }
.bar.top { padding-left: 12px; gap: 2px; background: var(--raised) }
.scroll { flex: 1; overflow: hidden auto; overscroll-behavior: contain }
.note { padding: 28px 12px; color: var(--dim); text-align: center }
.badge { flex: none; padding: 0 6px; border-radius: 8px; background: var(--hover); color: var(--dim); font: 400 10px/16px system-ui, sans-serif }
.problem { color: var(--bad); line-height: 16px; overflow-wrap: anywhere; user-select: text }
.panel > .problem { flex: none; padding: 6px 12px; background: #3a1d24 }
footer { flex: none; padding: 3px 12px; border-top: 1px solid var(--line); background: var(--raised); color: var(--dim); font-size: 11px }

button, input, select, textarea { font: inherit; color: inherit }
button { padding: 0; border: 0; background: none; cursor: pointer }
.icon { flex: none; display: grid; place-items: center; width: 24px; height: 24px; border-radius: 5px; color: var(--dim) }
.icon:hover { background: var(--hover); color: var(--text) }
.icon[aria-pressed='true'] { background: var(--chosen); color: var(--accent) }
.icon[aria-disabled='true'] { opacity: 0.35; background: none; color: var(--dim); cursor: default }
.glyph { width: 16px; height: 16px; fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round }
[type='text'], [type='search'], [type='number'], select, textarea {
  height: 22px; padding: 0 6px; border: 1px solid var(--line); border-radius: 4px; background: var(--sunken);
}
select { padding: 0 2px; text-overflow: ellipsis }
textarea { height: auto; max-height: 102px; resize: none; field-sizing: content }
::placeholder { color: var(--dim) }
[aria-invalid='true'] { border-color: var(--bad); outline-color: var(--bad) !important }
input { accent-color: var(--accent) }
[role='switch'] {
  flex: none; appearance: none; width: 22px; height: 12px; border-radius: 6px; cursor: pointer;
  background: radial-gradient(circle, var(--dim) 3.5px, transparent 4.3px) left / 12px no-repeat #323b4d;
}
[role='switch']:checked { background: radial-gradient(circle, #eaf7ff 3.5px, transparent 4.3px) right / 12px no-repeat #2a7fb8 }
[role='switch']:disabled { opacity: 0.3; cursor: default }
[role='switch']:focus-visible { outline-offset: 1px !important }
@media (forced-colors: active) { [role='switch'] { appearance: auto } }

.splitter { flex: none; touch-action: none }
.splitter.left { position: absolute; inset: 0 auto 0 0; width: 4px; cursor: ew-resize }
.splitter.bottom { height: 4px; background: var(--line); cursor: ns-resize }
.splitter:hover { background: var(--accent) }

.timeline { gap: 2px; border-top: 1px solid var(--line); background: var(--raised) }
.timeline .icon { color: var(--text) }
.timeline input { height: 14px; margin: 0 8px }
.tick { min-width: 84px; padding-right: 4px; font: var(--mono); color: var(--dim); text-align: right }
.paused .tick, .paused .icon:nth-child(2) { color: var(--warm) }
.paused input { accent-color: var(--warm) }

.tabs { display: flex; flex: none; padding: 0 4px; border: solid var(--line); border-width: 1px 0 }
.tabs button { padding: 5px 10px; color: var(--dim) }
.tabs button:hover { color: var(--text) }
.tabs [aria-selected='true'] { color: var(--text); box-shadow: inset 0 -2px var(--accent) }
[role='tabpanel'], .browser, .detail { display: flex; flex-direction: column; min-height: 0 }
[role='tabpanel'], .detail { flex: 1 }

.list { flex: 1; overflow: hidden auto; scrollbar-gutter: stable; overflow-anchor: none; overscroll-behavior: contain; contain: strict }
.window { position: sticky; top: 0; height: var(--height); overflow: clip }
.row { display: flex; flex: none; align-items: center; gap: 6px; height: 24px; padding: 0 8px 0 12px }
.list .row:hover, .systems .scroll .row:hover { background-color: var(--hover) }
.list .row[aria-selected='true'] { background-color: var(--chosen); --dim: #b4c4d9 }
.row.off { --text: #7d889c; color: var(--text) }
.row .name { flex: none; max-width: 45% }
.row .handle { flex: none; font: var(--mono); color: var(--accent) }
.row .grow.dim { padding-left: 6px; font-size: 11px; text-align: right }
.headings { border-bottom: 1px solid var(--line); color: var(--dim); font-size: 11px }
.number { flex: none; width: 60px; text-align: right }

.browser { flex: none; height: 38%; min-height: 110px; max-height: calc(100% - 80px) }
.browser .bar { padding: 8px 8px 2px }
.browser select { width: 124px }
.summary { display: flex; flex: none; align-items: center; gap: 4px; height: 24px; padding: 0 8px 0 12px; color: var(--dim); font-size: 11px }
.scope { color: var(--warm) }
.detail > .bar { background: var(--raised); border-bottom: 1px solid var(--line) }
h2 { font-size: 13px; user-select: text }
.card { border-bottom: 1px solid var(--line) }
.card header { display: flex; align-items: center; gap: 6px; padding: 2px 8px 2px 12px }
.fold { display: block; max-width: 100%; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.fold::before { content: ''; display: inline-block; margin: 0 5px 1px 0; border: solid transparent; border-width: 3.5px 0 3.5px 5px }
.fold[aria-expanded]::before { border-left-color: var(--dim) }
.fold[aria-expanded='true']::before { rotate: 90deg }
.fields { display: grid; grid-template-columns: 30% 1fr 36px; gap: 2px 8px; align-items: start; padding: 0 8px 8px 22px }
.fields:empty { padding: 0 }
.key { color: #b3bfd4; line-height: 22px }
.kind { color: var(--dim); font-size: 10px; line-height: 22px; text-align: right }
.editor { display: flex; flex-wrap: wrap; align-items: center; gap: 0 8px; min-height: 22px; font: var(--mono) }
.editor > :is([type='text'], select, textarea) { flex: 1; width: 0; color: #b6e3ff }
.editor > :is(select, textarea) { color: #c3e88d }
.editor.entityRef > input { flex: 0 0 84px }
.editor .problem { flex: 0 0 100%; padding: 2px 0; font: 11px/15px system-ui, sans-serif }
.read-only { flex: 1; color: var(--dim); user-select: text }
.link { flex: 1; color: var(--accent); text-align: left }
.link:hover { text-decoration: underline }
.link:disabled { color: var(--dim); text-decoration: none; cursor: default }
.elements { overflow-x: auto; margin: 0 8px 0 18px }
table { width: 100%; border-spacing: 2px 0 }
th { color: var(--dim); font-size: 11px; font-weight: 400; text-align: left }
td { padding: 0 }
td .editor { min-width: 64px }
tbody th, td.end { width: 24px; white-space: nowrap }
.pager, .adder { display: flex; align-items: center; gap: 2px; padding: 0 8px 4px 20px; color: var(--dim); font-size: 11px }
.pager input { width: 72px }
.adder { gap: 6px; padding: 8px 8px 8px 12px }
.adder select { flex: 1 }

dl { display: flex; flex: none; justify-content: space-between; gap: 12px; padding: 10px 12px; border-bottom: 1px solid var(--line) }
dt { color: var(--dim); font-size: 11px; line-height: 16px }
dd { font-size: 14px; font-weight: 600 }
.tables .list .row { background-image: linear-gradient(90deg, #5cc8ff1c var(--share), transparent 0); background-size: 100% 22px; background-repeat: no-repeat }
.tables .headings, .systems .headings { overflow: hidden; scrollbar-gutter: stable }
.systems .scroll { scrollbar-gutter: stable }
.systems .number { width: 40px }
.title { display: flex; align-items: center; gap: 6px; height: 100% }
.title > [role='switch'] { margin-left: 3px }
.row.group, .row.frame { font-weight: 600 }
.row.group[aria-level='1'], .row.rest { border-top: 1px solid var(--line) }
.row.group[aria-level='1'] { background-color: var(--raised) }
.row.rest { color: var(--dim) }
.graph { flex: none; width: 26%; height: 18px; fill: #3f9fd6 }
.group .graph, .frame .graph { fill: #b08cf0 }
svg.graph { border-radius: 2px; background: #ffffff08 }
.row .number.dim { font-weight: 400 }

.overlay { overflow: hidden; pointer-events: none }
.overlay.picking { pointer-events: auto; cursor: crosshair }
.overlay > * { position: absolute; pointer-events: none }
.overlay canvas { width: 100%; height: 100% }
.marker { left: -20px; top: -20px; width: 40px; height: 40px; border: 2px dashed var(--warm); border-radius: 50% }
.tip { left: 0; top: 0; padding: 0 6px; border: 1px solid var(--line); border-radius: 4px; background: var(--base); white-space: nowrap }
.tip.crowded { left: 8px; top: auto; bottom: 8px; color: var(--warm) }
`
