import { addInspector } from '@shoaljs/ecs-inspector'
import { startRenderer } from '@shoaljs/ecs-render-pixi'
import { navigation } from './presentation/camera.ts'
import { connectContact } from './presentation/contact.ts'
import { showCursor } from './presentation/cursor.ts'
import { connectFiles } from './presentation/files.ts'
import { showProblem } from './presentation/page.ts'
import { connectSizeForm, sizeInAddress } from './presentation/size.ts'
import { connectToolbar, showFigures } from './presentation/toolbar.ts'
import { createHexmap } from './simulation/index.ts'
import { BACKGROUND, MAX_SMOOTHED_CELLS } from './tuning.ts'

const size = sizeInAddress()
const antialias = size.width * size.height <= MAX_SMOOTHED_CELLS
const world = createHexmap(size)
const renderer = startRenderer(world, { background: BACKGROUND, contextMenu: false, pixi: { antialias } })
renderer.ready.catch((error) => showProblem(error, 'The map cannot be shown.'))
addInspector(world, { renderer })

world.use(navigation(renderer.camera)).addSystems(showFigures)
showCursor(world, renderer)
connectContact(world, renderer.canvas)
connectToolbar(world)
connectSizeForm(world)
connectFiles(world)
