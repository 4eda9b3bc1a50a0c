import { addInspector } from '@shoaljs/ecs-inspector'
import { startRenderer } from '@shoaljs/ecs-render-pixi'
import { pond } from './presentation/art.ts'
import { connectPanel, showFailure } from './presentation/panel.ts'
import { addMarkers, addMoverViews } from './presentation/views.ts'
import { createMovers } from './simulation/index.ts'
import { COLORS, ZOOM } from './tuning.ts'

const world = createMovers()
const renderer = startRenderer(world, { background: COLORS.water, zoom: ZOOM, pixi: { antialias: true } })
renderer.ready.catch(showFailure)
addInspector(world, { renderer })

renderer.addFloor(pond)
addMarkers(renderer)
connectPanel(world, renderer, addMoverViews(world, renderer))
