// The movers and their rules, with no Pixi and no DOM.
export * from './components.ts'
export { createMovers } from './movers.ts'
export { moverAt } from './systems.ts'
