import { addInspector } from '@shoaljs/ecs-inspector'
import { startRenderer } from '@shoaljs/ecs-render-pixi'
import { navigation } from './presentation/camera.ts'
import { showCursor } from './presentation/cursor.ts'
import { connectFiles } from './presentation/files.ts'
import { connectSizeForm, sizeInAddress } from './presentation/size.ts'
import { connectToolbar, showFigures } from './presentation/toolbar.ts'
import { createHexmap } from './simulation/index.ts'
import { BACKGROUND, MAX_SMOOTHED_CELLS } from './tuning.ts'

const size = sizeInAddress()
const antialias = size.width * size.height <= MAX_SMOOTHED_CELLS
const world = createHexmap(size)
const renderer = startRenderer(world, { background: BACKGROUND, contextMenu: false, pixi: { antialias } })
addInspector(world, { renderer })

world.use(navigation(renderer.camera)).addSystems(showFigures)
showCursor(world, renderer)
connectToolbar(world)
connectSizeForm(world)
connectFiles(world)
